"""The names of months and days, in lower case and without accents. Babel lacks some, such as `mrz` and `juill`."""

MONTHS = (
    "january jan januar janner janvier janv enero ene gennaio januari janeiro",
    "february feb februar fevrier fevr fev febrero febbraio februari fevereiro",
    "march mar marz maerz mrz mars marzo maart mrt marco",
    "april apr avril avr abril abr aprile",
    "may mai mayo maggio mei maio",
    "june jun juni juin junio giugno junho",
    "july jul juli juillet juil julio luglio julho",
    "august aug aout agosto augustus",
    "september sep sept septembre septiembre settembre setembro",
    "october oct oktober okt octobre octubre ottobre outubro",
    "november nov novembre noviembre novembro",
    "december dec dezember dez decembre diciembre dic dicembre dezembro",
)
#: These count only in a date that has its year, since many are also words.
_FURTHER_MONTHS = (
    "gen januari stycznia styczen",
    "februari lutego luty",
    "marts marca marzec",
    "kwietnia kwiecien",
    "mag maj maja",
    "giu czerwca czerwiec",
    "lug juill lipca lipiec",
    "ago augusti sierpnia sierpien",
    "set sett setiembre wrzesnia wrzesien",
    "ott out pazdziernika pazdziernik",
    "listopada listopad",
    "desember grudnia grudzien",
)
_TURKISH_MONTHS = "ocak subat mart nisan mayis haziran temmuz agustos eylul ekim kasim aralik"
#: These need no year, but only ever follow their day.
MONTHS_AFTER_A_DAY = _TURKISH_MONTHS.replace(" ", "|") + (
    "|stycznia|lutego|marca|kwietnia|maja|czerwca|lipca|sierpnia|wrzesnia|pazdziernika|listopada|grudnia"
)
_THAI_MONTHS = (
    "มกราคม ม.ค.", "กุมภาพันธ์ ก.พ.", "มีนาคม มี.ค.", "เมษายน เม.ย.",
    "พฤษภาคม พ.ค.", "มิถุนายน มิ.ย.", "กรกฎาคม ก.ค.", "สิงหาคม ส.ค.",
    "กันยายน ก.ย.", "ตุลาคม ต.ค.", "พฤศจิกายน พ.ย.", "ธันวาคม ธ.ค.",
)  # fmt: skip
#: The year before the first of each era: Taiwan's, and Japan's last two.
ERAS = {
    **dict.fromkeys(("中華民國", "民國", "民国", "roc", "r.o.c."), 1911),
    **dict.fromkeys(("令和", "r"), 2018),
    **dict.fromkeys(("平成", "h"), 1988),
}
BUDDHIST_YEARS_AHEAD = 543
MONTH_NUMBERS = {
    name: number
    for table in (MONTHS, _FURTHER_MONTHS, _TURKISH_MONTHS.split(), _THAI_MONTHS)
    for number, names in enumerate(table, 1)
    for name in names.split()
}
WEEKDAYS = (
    "monday montag lundi lunes lunedi maandag segunda-feira 周一 星期一",
    "tuesday tues dienstag mardi martes martedi dinsdag terca-feira 周二 星期二",
    "wednesday weds mittwoch mercredi miercoles mercoledi woensdag quarta-feira 周三 星期三",
    "thursday thurs donnerstag jeudi jueves giovedi donderdag quinta-feira 周四 星期四",
    "friday fri freitag vendredi viernes venerdi vrijdag sexta-feira 周五 星期五",
    "saturday samstag samedi sabado sabato zaterdag 周六 星期六",
    "sunday sonntag dimanche domingo domenica zondag 周日 星期日",
)
DAYS_FROM_TODAY = {
    -1: "yesterday|last night|gestern|ayer|ieri|gisteren|ontem|昨天|昨日"
    "|hier (?:soir|matin|apres-midi)|anoche|gisteravond|wczoraj|dun (?:aksam|sabah)|昨晚",
    0: "today|this morning|this afternoon|this evening|tonight|heute morgen|heute|aujourd.hui|ce matin|hoy|esta manana"
    "|oggi|stamattina|vandaag|vanochtend|vanmorgen|hoje|今天|今日"
    "|ce soir|cet apres-midi|esta tarde|stamane|stasera|vanmiddag|vanavond|dzisiaj|dzis|bugun|bu sabah|本日",
    1: "tomorrow|tmrw|(?<!guten )(?<!goede )morgen|demain|(?<!la )manana|domani|amanha|明天|明日",
    2: "day after tomorrow|ubermorgen|apres-demain|pasado manana|dopodomani|overmorgen|depois de amanha|后天",
}
NEXT_WEEK = (
    "next week|nachste[rn]? woche|kommende[rn]? woche|semaine prochaine|proxima semana|semana que viene"
    "|prossima settimana|settimana prossima|volgende week|下(?=周|星期)"
)
NEXT = "next|nachste[nr]?|prochain|proxim[oa]|prossim[oa]|volgende"
LAST = "last|letzte[nr]?|vergangene[nr]?|dernier|pasado|scors[oa]|afgelopen|passad[oa]|上(?=周|星期)"
PAST_TENSE = (
    "was|were|since|sailed|departed|left|arrived|finished|completed|we packed|discussed|spoke|wurde|seit|depuis|desde"
    "|sinds|wurden|war|waren|a ete|ont ete|avons (?:termine|fini)|fue|fueron|salio|llego|terminaron|hemos terminado"
    "|e stat[oa]|sono stat[ie]|abbiamo (?:finito|terminato)|werd|foi|foram"
    "|came|went|took|broke|drove|flew"
)
# "We sealed the last carton on" looks back, and "it is expected on" does not.
DONE_ON = (
    r"\w(?<!\bis)(?<!\bare)(?<!\bnow)(?<!\bget)(?<!\bbeen)(?<!\bas) "
    r"(?!expect|schedul|reschedul|plann|estimat|book|confirm|promis|agreed|request|need|delay|postpon|arrang|anticipat"
    r"|project|propos|revis|updat|requir|want|fixed|slat|pencil|timetabl|guarante)[a-z]{3,}ed (?:[a-z]+ ){0,4}on $"
)
A_WEEK_LATER = (" week", " after.", " after,", " darauf", " suivant", " siguiente", " successivo", " daarna")
# After "the 3rd", these show that it counts no thing.
AFTER_A_DAY = "and|at|as|so|but|instead|to|for|i|we|with|if|rather|now|then|because|against|under|which|in"
# German puts the verb last, so its past shows only after the date.
PAST_TENSE_AROUND = r"(?:ist|sind) .* (?:geworden|worden|gewesen)|(?:haben|hat) .* \w*ge\w{3,}(?:t|en)"
# After one of these, "finished" is still to come.
FUTURE_TENSE = "will|ll|shall|be|going to|can|should|wird|werden"
WITHIN = "in|within|for|valid|validity:?|dans|sous|en|tra|fra|entro|binnen|over|em|innerhalb von"
COUNTED_FROM = (
    r" ?(?:(?:from|of)(?! (?:today|now|this))|after|following|upon|nach|ab |apres|a compter|desde|dal|na |apos)"
)
COUNTING = "from|of|after|on|before|nach|apres|despues de|dopo"
# After one of these, a date is only a bound or a week's first day.
BOUND = "after|day before|week (?:of|commencing|beginning|starting)|w/c|nach dem|apres le|despues del|dopo il"
FROM_TODAY = "(?:(?:from|of) (?:today|now)|ab heute|a partir de hoy|da oggi)"
END_OF = "end of|last day of|ende|fin de|fin du|fin|fine|eind|final de|fim de"
THIS_MONTH = "(?:the |this |des |del |ce |este )?(?:month|monats?|mois|mes|mese|maand)"
DAYS = "days?|tagen?|jours?|dias?|giorni|dagen"
WEEKS = "weeks?|wochen?|semaines?|semanas?|settiman[ae]|weken"
COUNTS = {"a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "ten": 10}
COUNTS |= {"fourteen": 14, "fifteen": 15, "twenty": 20, "thirty": 30}
# Where one of these is written, the writer's language puts the day before the month.
DAY_FIRST = "der|und|wir|nous|est|les|el|los|para|il|della|sono|het|wij|een|foi|esta|ist"
BEFORE_SHORT_DATE = "on|by|until|till|to|from|eta|etd|ready|date|am|bis|zum|le|au|el|il|al|op|em|dia"
# Before a month's name with no day.
PART_OF_MONTH = (
    "early|mid|late|(?:beginning|start|middle|half|week) of|in|until|till|to|into|anfang|mitte|im|bis|debut|mi|en"
    "|(?:principios|mediados|finales|inicio|meados) de|inizio|meta|begin|medio|half"
)
WEEK_NUMBER = "week|wk|cw|kw|woche|kalenderwoche|semaine|semana|settimana"
#: Times that name no day, and the words that put something off to one of them.
SEASONS = (
    "(?:next|following) (?:week|month|quarter|year)|q[1-4]|spring|summer|autumn|easter|christmas|(?:\\w+ )?new year|cny"
    "|ramadan|eid|diwali|golden week|(?:\\w+ )?holidays?|ostern|weihnachten|paques|noel|pasqua|natale|navidad"
)
PUT_OFF_TO = "until|till|to|into|after|bis|nach|apres|dopo|despues de"
WORKING_WEEK = r"mon(?:day|tag)?\.? ?(?:-|–|to|through|bis) ?(?:thu(?:rs)?|fri|sat(?:ur)?|frei)(?:day|tag)?"
