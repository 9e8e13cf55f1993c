#pragma once

#include <numbers>
#include <type_traits>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

// Lanes as SIMD vectors of the widest kind that this file is compiled for.

namespace rotofold {

namespace hn = hwy::HWY_NAMESPACE;

template <typename T>
inline constexpr hn::ScalableTag<T> kTag;
template <typename T>
inline constexpr int kLanesOf = hn::MaxLanes(kTag<T>);

// One truth value for each lane. Float and Int share a mask type.
template <typename Real>
struct VectorMask {
  hn::Mask<hn::ScalableTag<Real>> raw;

  KERNEL_FN friend VectorMask operator&&(VectorMask a, VectorMask b) {
    return {hn::And(a.raw, b.raw)};
  }
  KERNEL_FN friend VectorMask operator||(VectorMask a, VectorMask b) {
    return {hn::Or(a.raw, b.raw)};
  }
  KERNEL_FN friend VectorMask operator!=(VectorMask a, VectorMask b) {
    return {hn::Xor(a.raw, b.raw)};
  }
  KERNEL_FN friend VectorMask operator!(VectorMask a) { return {hn::Not(a.raw)}; }
  KERNEL_FN friend bool Any(VectorMask a) { return !hn::AllFalse(kTag<Real>, a.raw); }
  KERNEL_FN friend bool All(VectorMask a) { return hn::AllTrue(kTag<Real>, a.raw); }
};

template <typename T>
using MaskOf = VectorMask<hwy::MakeFloat<T>>;

// A number converts to Lanes by filling them all.
template <typename T>
struct Lanes {
  using Raw = hn::Vec<hn::ScalableTag<T>>;
  using Mask = MaskOf<T>;
  Raw raw;

  Lanes() = default;
  KERNEL_FN Lanes(T value) : raw(hn::Set(kTag<T>, value)) {}
  KERNEL_FN Lanes(Raw vector) : raw(vector) {}

  KERNEL_FN friend Lanes operator+(Lanes a, Lanes b) { return a.raw + b.raw; }
  KERNEL_FN friend Lanes operator-(Lanes a, Lanes b) { return a.raw - b.raw; }
  KERNEL_FN friend Lanes operator*(Lanes a, Lanes b) { return a.raw * b.raw; }
  KERNEL_FN friend Lanes operator/(Lanes a, Lanes b) { return a.raw / b.raw; }
  KERNEL_FN friend Lanes operator-(Lanes a) { return hn::Neg(a.raw); }
  KERNEL_FN Lanes& operator+=(Lanes b) { return *this = *this + b; }
  KERNEL_FN Lanes& operator-=(Lanes b) { return *this = *this - b; }
  KERNEL_FN Lanes& operator*=(Lanes b) { return *this = *this * b; }

  KERNEL_FN friend Mask operator<(Lanes a, Lanes b) { return ToMask(a.raw < b.raw); }
  KERNEL_FN friend Mask operator>(Lanes a, Lanes b) { return b < a; }
  KERNEL_FN friend Mask operator<=(Lanes a, Lanes b) {
    if constexpr (std::is_integral_v<T>) {
      return !(b < a);
    } else {
      return {a.raw <= b.raw};
    }
  }
  KERNEL_FN friend Mask operator>=(Lanes a, Lanes b) { return b <= a; }
  KERNEL_FN friend Mask operator==(Lanes a, Lanes b) { return ToMask(a.raw == b.raw); }
  KERNEL_FN friend Mask operator!=(Lanes a, Lanes b) { return !(a == b); }

  KERNEL_FN friend Lanes Min(Lanes a, Lanes b) { return hn::Min(a.raw, b.raw); }
  KERNEL_FN friend Lanes Max(Lanes a, Lanes b) { return hn::Max(a.raw, b.raw); }
  KERNEL_FN friend Lanes Clamp(Lanes a, Lanes low, Lanes high) { return Min(Max(a, low), high); }
  KERNEL_FN friend Lanes Abs(Lanes a) { return hn::Abs(a.raw); }
  KERNEL_FN friend Lanes CopySign(Lanes size, Lanes sign) {
    return hn::CopySign(size.raw, sign.raw);
  }
  KERNEL_FN friend Lanes Sqrt(Lanes a) { return hn::Sqrt(a.raw); }
  KERNEL_FN friend Lanes Floor(Lanes a) { return hn::Floor(a.raw); }
  KERNEL_FN friend Lanes Round(Lanes a) { return hn::Round(a.raw); }
  KERNEL_FN friend Lanes Exp(Lanes a) { return hn::Exp(kTag<T>, a.raw); }
  KERNEL_FN friend Lanes Log(Lanes a) { return hn::Log(kTag<T>, a.raw); }

  KERNEL_FN friend T SumOfLanes(Lanes a) { return hn::GetLane(hn::SumOfLanes(kTag<T>, a.raw)); }
  KERNEL_FN friend T MinOfLanes(Lanes a) { return hn::GetLane(hn::MinOfLanes(kTag<T>, a.raw)); }
  KERNEL_FN friend T MaxOfLanes(Lanes a) { return hn::GetLane(hn::MaxOfLanes(kTag<T>, a.raw)); }

  KERNEL_FN friend void Store(Lanes a, T* to) { hn::StoreU(a.raw, kTag<T>, to); }
  // Writes the first `count` lanes, which may be none or more than there are.
  KERNEL_FN friend void Store(Lanes a, T* to, int count) {
    if (count >= kLanesOf<T>) return Store(a, to);
    hn::BlendedStore(a.raw, hn::FirstN(kTag<T>, Max(count, 0)), kTag<T>, to);
  }

  KERNEL_FN static Mask ToMask(hn::Mask<hn::ScalableTag<T>> mask) {
    return {hn::RebindMask(kTag<hwy::MakeFloat<T>>, mask)};
  }
};

template <typename T>
KERNEL_FN Lanes<T> Load(const T* from) {
  return hn::LoadU(kTag<T>, from);
}

// Reads the first `count` lanes, and makes the others zero.
template <typename T>
KERNEL_FN Lanes<T> Load(const T* from, int count) {
  if (count >= kLanesOf<T>) return Load(from);
  return hn::MaskedLoad(hn::FirstN(kTag<T>, Max(count, 0)), kTag<T>, from);
}

// Writes the first `count` lanes as pairs x, y. `to` is aligned for a pair.
KERNEL_FN void StorePairs(Lanes<float> x, Lanes<float> y, float* to, int count) {
  if (count >= kLanesOf<float>) return hn::StoreInterleaved2(x.raw, y.raw, kTag<float>, to);
  float pairs[2 * kLanesOf<float>];
  hn::StoreInterleaved2(x.raw, y.raw, kTag<float>, pairs);
  for (int i = 0; i < 2 * count; ++i) to[i] = pairs[i];
}

// Exp for |a| < 700. It is quicker than Highway's for having no range guards.
KERNEL_FN Lanes<double> BoundedExp(Lanes<double> a) {
  // Adding this rounds to a whole number n, and leaves the exponent of 2^n in the low bits.
  constexpr double kRounder = 0x1.8p52 + 1023;
  const Lanes<double> rounded = a * std::numbers::log2e + kRounder;
  const Lanes<double> rest = a - (rounded - kRounder) * std::numbers::ln2, square = rest * rest;
  // Taylor's series as far as 1/13!, in two halves that do not wait for each other.
  double factorial = 479001600;
  Lanes<double> even = 1 / factorial, odd = 1 / (13 * factorial);
  KERNEL_UNROLL for (int power = 10; power >= 0; power -= 2) {
    factorial /= (power + 1) * (power + 2);
    even = even * square + 1 / factorial;
    odd = odd * square + 1 / ((power + 1) * factorial);
  }
  const auto scale = hn::ShiftLeft<52>(hn::BitCast(kTag<uint64_t>, rounded.raw));
  return (even + odd * rest) * hn::BitCast(kTag<double>, scale);
}

KERNEL_FN void StoreAsFloat(Lanes<double> a, float* to) {
  const hn::Rebind<float, hn::ScalableTag<double>> narrow;
  hn::StoreU(hn::DemoteTo(narrow, a.raw), narrow, to);
}

// Of floats or ints. Every lane's index must be valid, even past the end of a row.
template <typename T>
KERNEL_FN Lanes<T> Gather(const T* table, Lanes<int> index) {
  return hn::GatherIndex(kTag<T>, table, index.raw);
}

// first, first + 1, ...
template <typename T>
KERNEL_FN Lanes<T> Iota(T first) {
  return Lanes<T>(hn::Iota(kTag<T>, 0)) + first;
}

KERNEL_FN Lanes<float> Select(MaskOf<float> mask, Lanes<float> yes, Lanes<float> no) {
  return hn::IfThenElse(mask.raw, yes.raw, no.raw);
}
KERNEL_FN Lanes<double> Select(MaskOf<double> mask, Lanes<double> yes, Lanes<double> no) {
  return hn::IfThenElse(mask.raw, yes.raw, no.raw);
}
template <typename Yes, typename No>
  requires std::is_same_v<std::common_type_t<Yes, No>, Lanes<int>> ||
           std::is_same_v<std::common_type_t<Yes, No>, int>
KERNEL_FN Lanes<int> Select(MaskOf<int> mask, Yes yes, No no) {
  return hn::IfThenElse(hn::RebindMask(kTag<int>, mask.raw), Lanes<int>(yes).raw,
                        Lanes<int>(no).raw);
}

// Towards zero.
KERNEL_FN Lanes<int> ToInt(Lanes<float> a) { return hn::ConvertTo(kTag<int>, a.raw); }
KERNEL_FN Lanes<float> ToFloat(Lanes<int> a) { return hn::ConvertTo(kTag<float>, a.raw); }

}  // namespace rotofold
