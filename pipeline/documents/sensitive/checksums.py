"""Check digits, which tell a real number from an order or article number of the same shape.

Each function takes the number in upper case, without spaces or punctuation. Those here ask less than python-stdnum's
own `is_valid`, which would let a number through because its country or birthplace is missing from a list.
"""

from stdnum.cn import ric
from stdnum.iso7064 import mod_97_10


def iban(number: str) -> bool:
    return mod_97_10.is_valid(number[4:] + number[:4])


def chinese_id(number: str) -> bool:
    return ric.calc_check_digit(number) == number[-1]
