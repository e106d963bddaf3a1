"""How goods are counted and told apart. All is in lower case, without accents."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _by_name(groups: dict[str, str]) -> dict[str, str]:
    return {word: name for name, words in groups.items() for word in words.split()}


_SINGLES = {
    "piece": "piece pieces pc pcs pce ea each unit units no nr st stk stuck stuks pz pza pzas pezzi ud uds un u",
    "pair": "pair pairs pr prs paar paire paires par pares paia",
    "metre": "m metre metres meter meters mtr mtrs lm",
    "foot": "ft foot feet",
    "kilo": "kg kgs kilo kilos",
    "pound": "lb lbs",
    "gallon": "gal gallon gallons",
    "litre": "l ltr litre litres liter liters",
}
_PACKS = {
    "box": "box boxes bx boite boites caja cajas scatola doos schachtel",
    "case": "case cases cs cse carton cartons ctn ctns karton kartons cartone colis outer outers kiste",
    "pack": "pack packs pk pkt packet packets pkg packung pck paquet paquete pak conf ve vpe",
    "bag": "bag bags bg sack sacks sac sachet beutel bolsa zak",
    "roll": "roll rolls rl reel reels drum drums coil coils spool spools rolle rouleau rollo",
    "bundle": "bundle bundles bdl sleeve sleeves tray trays tub tubs ream reams bale bales",
    "pallet": "pallet pallets plt palette",
    "dozen": "dozen dozens doz dz dutzend douzaine docena",
    "hundred": "hundred",
    "thousand": "thousand",
    "gross": "gro",
}
#: Each spelling of a unit, with its usual name.
UNITS = _by_name(_SINGLES | _PACKS)
SINGLES = frozenset(_SINGLES)
MEASURING = SINGLES - {"piece", "pair"}
PACKS = frozenset(_by_name(_PACKS)) | frozenset(_PACKS)
#: Further words that count goods in a sentence, and the units that are too short or too common to be sure of there.
COUNTED = _words("lengths length sets set sheets bottles cans tins tubes kits jars tonnes tons")
NO_UNITS = _words("u un no nr st l m ve each par pr pak conf gro hundred thousand")
COUNTS = {"dozen": 12, "hundred": 100, "gross": 144, "thousand": 1000}
#: After one of these, a number is a size and no count.
MEASURES = ("mm", "cm", "m", "in", "inch", "ft", "ml", "cl", "l", "ltr", "litre", "g", "kg", "oz", "lb", "v", "w", "x")

#: Each word for a colour, a size or the like, with its sort and its usual name.
VARIANTS = _by_name(
    {
        "colour black": "black blk schwarz noir negro nero zwart",
        "colour white": "white wht weiss blanc blanco bianco",
        "colour red": "red rot rouge rojo rosso rood",
        "colour blue": "blue navy blu blau bleu azul blauw",
        "colour green": "green grn grun vert verde groen",
        "colour yellow": "yellow yel gelb jaune amarillo giallo geel",
        "colour grey": "grey gray grau gris grigio grijs",
        "colour orange": "orange naranja oranje",
        "colour brown": "brown braun marron bruin",
        "size small": "small sml",
        "size medium": "medium med",
        "size large": "large lrg",
        "size xl": "xl",
        "size xxl": "xxl",
        **{f"material {each}": each for each in ("latex", "nitrile", "vinyl")},
        "side left": "left lh links gauche",
        "side right": "right rh rechts droite",
        "end front": "front vorne avant",
        "end rear": "rear hinten arriere",
    }
) | {"size s": "size small", "size m": "size medium", "size l": "size large"}
FILLERS = _words("the and for with per each size type sku item our your part code ref mit und fur avec pour con para")
CHARGES = _words("""
    carriage freight shipping delivery postage transport haulage courier packing packaging handling surcharge
    fracht frachtkosten versand versandkosten porto verpackung transportkosten lieferkosten port livraison emballage
    flete fletes envio portes transporte embalaje trasporto spedizione imballo vracht vrachtkosten verzendkosten 运费
    ups fedex dhl
""")
BESIDE_CHARGES = _words("""
    and charge charges cost costs fee fees standard std express next day out outbound outward outwards inland fuel
    pallet parcel small order minimum ground prepaid add added ltl truck local to site of the via insurance mainland
    und pauschale kosten anteil frais de et gastos spese di net flat rate per consignment dhl ups dpd tnt gls fedex
""")
