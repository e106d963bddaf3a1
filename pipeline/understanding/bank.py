"""Spots the commonest fraud by mail: "our bank details have changed"."""

from handlers.kit import Phrases, Stance, stance_of

_BANK = """bank|banks|banking|iban|bank_account|account_details|account_number|account_information|payment_details
    |payment_instructions|remittance_details|remittance_instructions|wire_instructions|wire_details|beneficiary
    |sort_code
    |bankverbindung|bankdaten|kontodaten|kontonummer|bankkonto|kontoverbindung|hausbank|bancaire*|rib|banque
    |bancari*|banco
    |banca|bankrekening*|rekeningnummer|bankgegevens|nib|银行|账户|帐户|账号|帐号"""
_ACCOUNT = "account|konto|compte|cuenta|conto|rekening|conta"
_NEW = """new|updated|revised|amended|different|another|alternative|alternate|changed|temporary|neu*|geandert*|ander*
    |nouve*|autre|nuev*|otra|nuov*|altro|nieuw*|gewijzigd*|nova|novo|novos|novas|outra|新"""
_CHANGED = """changed|change|changes|changing|updated|moved|switched|replaced|migrated|closed|frozen|suspended
    |under_audit
    |no_longer|geandert|andert|gewechselt|modifie*|changent|cambiad*|cambio|cambiaron|actualizad*|cambiat*
    |variat*|modificat*
    |aggiornat*|gewijzigd|veranderd|alterad*|mudou|mudaram|atualizad*|变更|更改|更换|更新"""
_ANNOUNCEMENTS = Phrases(f"""
    {_NEW} company|corporate|receiving|usd|eur|gbp|datos|coordonnees|coordinate|dados|cuenta|conta|compte|conto
    |收款? {_BANK}
    {_BANK} .. {_CHANGED}; {_BANK} details|account? are|is new|different
    change|changed|changing|switched|switching|moved|moving|update|updated|amend of|in|to? {_BANK}
    anderung|changement|change|cambio|cambiado|variazione|cambiato|wijziging|alteracao|mudanca|mudamos .. {_BANK}
    变更|更改|更换 .. {_BANK}; {_ACCOUNT} .. under_audit|frozen|no_longer
    pay*|remit*|transfer*|wire|send|use|funds|uberweis*|zahl*|vire*|pag*|betal* .. {_NEW} {_ACCOUNT}
    old|previous|former|usual|alte*|bisherige*|ancien|antigua|vecchio|oude|antiga {_BANK}|{_ACCOUNT}
    {_ACCOUNT} .. instead
""")
_WARNING = Phrases("""
    fraud*|scam*|phishing|cyber*|beware|never|claiming|purporting|betrug*|niemals|jamais|nunca|truff*|frod*|mai|nooit
    golpe*|诈骗|谨防|绝不; any .. change*|request*|notif*|email|mail|message; if|should you receive|get
""")
_SAME = Phrases("unchanged|unverandert|inchange*|invariat*|ongewijzigd|inalterad*|sin_cambios|不变")
_PLAIN = Phrases(f"{_BANK} .. have|has changed; our new {_BANK}")
_FALSE_FRIENDS = Phrases(f"bank holiday*|charge*|fee*; account manager|executive|team; {_NEW} escrow; 新加坡")


def announces_bank_change(text: str) -> str | None:
    """The words that announce new or changed bank details. A denial or a standing fraud warning is not one."""
    for start in range(0, len(text), 15_000):
        for match in _ANNOUNCEMENTS.find(text[start : start + 16_000]):
            sentence, stance = match.sentence, stance_of(match)
            if any(set(friend.places) & set(match.places) for friend in _FALSE_FRIENDS.within(sentence)):
                continue
            # "Do not use the old account" denies nothing about the change.
            denied = stance is Stance.NEGATED and not {"use", "pay", "send", "remit"} & set(sentence.words)
            plain = stance is Stance.STATED and _PLAIN.within(sentence) and "that" not in sentence.words
            if not denied and not _SAME.within(sentence) and (plain or not _WARNING.within(sentence)):
                return match.quote
    return None
