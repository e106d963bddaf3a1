"""Check digits, which tell a real number from an order or article number of the same shape.

Each function takes the number in upper case, without spaces or punctuation.
"""

from stdnum.iso7064 import mod_97_10

_DOUBLED = (0, 2, 4, 6, 8, 1, 3, 5, 7, 9)
_ITALIAN_ODD = (1, 0, 5, 7, 9, 13, 15, 17, 19, 21, 2, 4, 18, 20, 11, 3, 6, 8, 12, 14, 16, 10, 22, 25, 24, 23)


def luhn(number: str) -> bool:
    return (sum(map(int, number[::-2])) + sum(_DOUBLED[int(digit)] for digit in number[-2::-2])) % 10 == 0


def iban(number: str) -> bool:
    """Of any country, also one that the registry of IBANs does not list."""
    return mod_97_10.is_valid(number[4:] + number[:4])


def chinese_id(number: str) -> bool:
    return int(number[:-1], 13) * 2 % 11 == (1 - (10 if number[-1] == "X" else int(number[-1]))) % 11


def french_nir(number: str) -> bool:
    return 97 - int(number[:-2].replace("2A", "19").replace("2B", "18")) % 97 == int(number[-2:])


def spanish_dni(number: str) -> bool:
    digits = number[:-1].translate(str.maketrans("XYZ", "012"))
    return "TRWAGMYFPDXBNJZSQVHLCKE"[int(digits) % 23] == number[-1]


def italian_code(number: str) -> bool:
    values = [int(char) if char.isdigit() else ord(char) - ord("A") for char in number[:-1]]
    return (sum(_ITALIAN_ODD[value] for value in values[::2]) + sum(values[1::2])) % 26 == ord(number[-1]) - ord("A")


def dutch_bsn(number: str) -> bool:
    return sum(int(digit) * weight for digit, weight in zip(number, (*range(9, 1, -1), -1), strict=True)) % 11 == 0


def german_tax_id(number: str) -> bool:
    product = 10
    for digit in number[:-1]:
        product = ((int(digit) + product) % 10 or 10) * 2 % 11
    return (11 - product) % 10 == int(number[-1])


def brazilian_cpf(number: str) -> bool:
    return len(set(number)) > 1 and all(
        sum(int(digit) * (length + 1 - place) for place, digit in enumerate(number[:length])) * 10 % 11 % 10
        == int(number[length])
        for length in (9, 10)
    )
