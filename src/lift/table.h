#pragma once

#include <string_view>
#include <vector>

#include "lift/matrix.h"

namespace rotofold::lift {

// Of any number that is read: far beyond any image, and small enough to square.
inline constexpr double kMaxMagnitude = 1e12;

// Throws Error, starting with `what`, unless an int holds the value.
int WholeNumber(double value, std::string_view what);

// Named columns of numbers from a CSV file.
struct Table {
  Matrix values;           // The columns in the order asked for. NaN for an empty cell, NaN or NA.
  std::vector<int> lines;  // Where each row stood in the file, from 1.
};

// Reads the text as spreadsheets save it: with commas, semicolons, tabs, bars or spaces between
// cells, a decimal point or comma, and any other columns, empty rows and lines above the header.
// `columns` are in lower case; the one named `optional` reads as 0 if the file lacks it. Throws
// Error, naming the line.
Table ParseTable(std::string_view text, const std::vector<std::string_view>& columns,
                 std::string_view optional = {});

}  // namespace rotofold::lift
