#pragma once

namespace rotofold {

class Algebra {};

}  // namespace rotofold
