"""Prints accuracy.txt from mpmath: python3 accuracy.py [POINTS] > accuracy.txt"""

import random
import struct
import sys
from collections.abc import Callable

import mpmath as m  # type: ignore[import-untyped]

Function = Callable[..., m.mpf]

NAMED = """sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh
    exp expm1 log log10 log1p erf erfc sinpi cospi j0 j1"""
ONE: dict[str, Function] = {name: getattr(m, name) for name in NAMED.split()} | {
    "tanpi": lambda x: m.sinpi(x) / m.cospi(x),
    "asinpi": lambda x: m.asin(x) / m.pi,
    "acospi": lambda x: m.acos(x) / m.pi,
    "atanpi": lambda x: m.atan(x) / m.pi,
    "exp2": lambda x: 2**x,
    "exp10": lambda x: 10**x,
    "exp2m1": lambda x: 2**x - 1,
    "exp10m1": lambda x: 10**x - 1,
    "log2": lambda x: m.log(x, 2),
    "log2p1": lambda x: m.log(1 + x, 2),
    "log10p1": lambda x: m.log10(1 + x),
    "cbrt": lambda x: m.sign(x) * m.cbrt(abs(x)),
    "rsqrt": lambda x: 1 / m.sqrt(x),
    "tgamma": m.gamma,
    "lgamma": lambda x: m.log(abs(m.gamma(x))),
    "y0": lambda x: m.bessely(0, x),
    "y1": lambda x: m.bessely(1, x),
}
TWO: dict[str, Function] = {
    "atan2": m.atan2,
    "atan2pi": lambda y, x: m.atan2(y, x) / m.pi,
    "hypot": m.hypot,
    "pow": m.power,
    "powr": lambda x, y: m.exp(y * m.log(x)),
}
WHOLE: dict[str, Function] = {
    "pown": m.power,
    "compoundn": lambda x, n: m.exp(n * m.log1p(x)),
    "rootn": lambda x, n: m.power(x, m.mpf(1) / n),
}


def number(suffix: str) -> float:
    sign = random.choice([-1, 1])
    x = sign * 2 ** random.uniform(*random.choice([(-2, 1), (-6, 5), (-60, 60)]))
    return float(struct.unpack("f", struct.pack("f", x))[0] if suffix else x)


def arguments(name: str, suffix: str) -> list[float]:
    args = [number(suffix)]
    if name in TWO:
        args = [random.choice([*args, 8.0]), number(suffix)]
    if name in WHOLE:
        args.append(round(number(suffix)) or 3)
    return args


def main(points: int) -> None:
    m.mp.prec = 300
    random.seed(1)
    for name, function in (ONE | TWO | WHOLE).items():
        for suffix, least, most in [("", 1e-290, 1e308), ("f", 1e-37, 1e38)]:
            left = points
            while left:
                args = arguments(name, suffix)
                try:
                    exact = function(*map(m.mpf, args))
                except (ValueError, ZeroDivisionError):
                    continue
                if isinstance(exact, m.mpf) and least < abs(exact) < most:
                    rest = float(exact - float(exact))
                    print(name + suffix, *args, "=", float(exact), rest)
                    left -= 1


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 3)
