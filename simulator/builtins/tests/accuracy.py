"""Prints accuracy.txt from mpmath: python3 accuracy.py [POINTS] > accuracy.txt"""

import math, random, struct, sys
import mpmath as m

m.mp.prec = 300
random.seed(1)
odd = lambda f: lambda x, *rest: m.sign(x) * f(abs(x), *rest)
ONE = {name: getattr(m, name) for name in """sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh
    exp expm1 log log10 log1p erf erfc sinpi cospi j0 j1""".split()} | {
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
    "cbrt": odd(m.cbrt),
    "rsqrt": lambda x: 1 / m.sqrt(x),
    "tgamma": m.gamma,
    "lgamma": lambda x: m.log(abs(m.gamma(x))),
    "y0": lambda x: m.bessely(0, x),
    "y1": lambda x: m.bessely(1, x),
}
TWO = {"atan2": m.atan2, "atan2pi": lambda y, x: m.atan2(y, x) / m.pi, "hypot": m.hypot, "pow": m.power,
       "powr": lambda x, y: m.exp(y * m.log(x))}
WHOLE = {"pown": m.power, "compoundn": lambda x, n: m.exp(n * m.log1p(x)),
         "rootn": lambda x, n: m.power(x, m.mpf(1) / n)}


def number(suffix):
    x = random.choice([-1, 1]) * 2 ** random.uniform(*random.choice([(-2, 1), (-6, 5), (-60, 60)]))
    return struct.unpack("f", struct.pack("f", x))[0] if suffix else x


for name, function in (ONE | TWO | WHOLE).items():
    for suffix, least, most in [("", 1e-290, 1e308), ("f", 1e-37, 1e38)]:
        left = int(sys.argv[1]) if sys.argv[1:] else 3
        while left:
            args = [number(suffix)]
            if name in TWO:
                args = [random.choice(args + [8.0]), number(suffix)]
            if name in WHOLE:
                args.append(round(number(suffix)) or 3)
            try:
                exact = function(*map(m.mpf, args))
            except (ValueError, ZeroDivisionError):
                continue
            if isinstance(exact, m.mpf) and least < abs(exact) < most:
                print(name + suffix, *args, "=", float(exact), float(exact - float(exact)))
                left -= 1
