"""Words that change what a phrase says: English, German, French, Spanish, Italian, Dutch, Portuguese and Chinese."""

CLAUSE_MARKS = ", ; : - ( ) | ?"

# Negators and future auxiliaries are among these, so that "is not ready" is found, and then judged.
FILLERS = """
    a an the our your their its this that these those my all both is are was were be been being has have had am do did
    now already just also still yet not no never will would shall should can could may might successfully fully
    finally duly hereby officially formally safely well unfortunately today yesterday currently therefore now got :
    der die das den dem des ein eine einen einer ihr ihre ihren ihrer ihnen unser unsere unseren unserer ist sind wurde
    wurden wird werden hat haben wir ich nicht noch bereits nun jetzt heute gestern leider hiermit soeben erfolgreich
    sich gerne gern le la les l un une votre vos notre nos est sont ete ont avons bien deja pas ne n vous sera seront
    el los las su sus nuestro nuestra ha han hemos sido fue fueron esta estan ya se queda quedan hoy
    il lo i gli vostro vostra nostro nostra e sono stato stata stati state gia non abbiamo oggi
    het een uw onze zijn heeft hebben wij we niet nog reeds inmiddels vandaag helaas hierbij
    o os as seu sua vosso vossa nosso nossa foi foram estao ja nao hoje 已 经 了 的 均 都 未 不 将
"""

NEW_CLAUSE = """
    but|however|although|though|whereas|while|because|so|therefore|hence|which|aber|jedoch|sondern|weil|daher|deshalb
    mais|cependant|donc|pero|sino|aunque|porque|perche|quindi|tuttavia|maar|echter|omdat|dus|porem|portanto|但|所以|因此
"""
ARTICLES = "a the der dem la le l el il lo o"
AND = "and|und|et|y|ed|并"

NEGATION = """
    not|no|never|neither|nor|none|nothing|without|unable|impossible|yet_to|far_from|nowhere|fail_to|failed_to
    nicht|kein*|nie|ohne|pas|ne|n|jamais|aucun*|sans|nunca|sin|ningun*|tampoco|non|senza|nessun*|niet|geen|zonder
    nao|sem|nenhum*|inte|ikke|chua|khong|未|没|不|无法|尚未
"""
# These hold a negator but deny nothing.
NO_NEGATION = """
    no|n #; no problem*|worries|issue*|objection*|doubt; not only; without problem*|issue*|delay|remarks|incident
    no porto|dia|terminal|armazem|aeroporto|navio|valor|laboratorio|prazo|destino|total|montante|voo|seu|nosso|anexo
    order|invoice|booking|po|ref|entry|report|container|lot|sample|job|note|quotation|quote|awb|bl|account no
    kein* problem*; pas de probleme|souci; geen probleem; 没问题|不过|不好意思|不含
"""
NEGATED_AFTER = """
    not|nicht|niet|pas|will_follow|to_follow|folgt|suivra|criteria|fee|fees
    is|are|was|were|has|have not granted|given|issued|obtained|confirmed; n a|est|ont pas; ne sont pas
    no ha|fue|esta; non e|ha; nao foi|esta
    nein|nee|nao|non|false|n|n_a|in_progress|in_process|否 $
    degil*|none|nil|pending|outstanding|awaited|tbc|tba|ausstehend|pendiente|pendente|en_attente
"""

CONDITION = """
    if|once|when|whenever|until|till|unless|before|whether|provided_that|providing|assuming|as_soon_as|as_long_as
    in_case|in_the_event|subject_to|on_condition|should_you|should_the|should_it|otherwise|prior_to|only_after
    wenn|falls|sobald|sofern|bevor|ob|vorbehaltlich|si|des_que|des_reception|une_fois|lorsque|quand|sous_reserve
    avant_que|cuando|en_cuanto|una_vez|tan_pronto|hasta_que|siempre_que|antes_de|appena_possibile|non_appena|qualora
    quando|una_volta|prima_di|zodra|indien|wanneer|mits|tenzij|voordat|assim_que|logo_que|caso|如果|一旦|若|是否|如
    after we|you|it|they; after .. is|are|has_been|have_been; upon|on receipt|arrival|approval|payment|completion
    jesli|jezeli|gdy|eger|olunca; sonst|andernfalls|ansonsten|sinon|de_lo_contrario|altrimenti|caso_contrario|否则
    so_that|in_order_to; ^ to pass|clear|confirm|approve|accept|release; ^ als|se .. dan|entao|allora
"""
# A condition that follows the news takes it back, as in "we accept if you pay the freight".
LATER_CONDITION = """
    if|once|unless|provided|providing|assuming|as_soon_as|as_long_as|subject_to|on_condition|only_when|only_after
    wenn|falls|sobald|sofern|vorbehaltlich|des_que|une_fois|sous_reserve|a_condition|en_cuanto|una_vez|siempre_que
    only_on|only_with|after_you|after_we_receive|when_you_confirm|on_receipt_of|upon
    si|olunca; als de|het|u|wij|we
    non_appena|purche|a_condizione|zodra|indien|mits|assim_que|desde_que|前提
"""
POLITE_CONDITION = """
    if .. question*|queries|anything|further|help|wish|like|want|prefer|needed|required|necessary|possible|convenient
    if you need; at once
    subject to .. terms|conditions|availability|space|gri|equipment; once again; when you can|like
    wenn|falls .. fragen; 如下|如有|如附|如期
"""

FUTURE = """
    will|shall|going_to|to_be|about_to|due_to_be|due_to_arrive|due_to_sail|due_to_depart|ready_to|expect*|plan|plans|planned|planning|schedul*|estimat*|anticipat*|soon
    shortly|tomorrow|next_week|intend*|set_to|on_track|on_course|being|wird|werden|voraussichtlich|geplant|morgen
    sera|seront|serons|allons|va|vont|prevu*|demain|estara*|seran|vamos|previst*|manana|sara|saranno|verra|verranno
    domani|zal|zullen|wordt|verwacht*|serao|vai|amanha|bedzie|beda|zostanie|将|会|预计|计划|明天|下周
"""
# Directly before a phrase, these make it something that is waited for: "after customs release".
AWAITED = """
    be|get|gets|getting|after|chasing|include|includes|including|nach|apres|tras|dopo|apos|等|待|后
"""
NOT_AWAITED = "after ¤|usd|eur|gbp|#"
DOUBT = """
    may|might|could|would|should|perhaps|maybe|possibl*|probabl*|likely|hope*|hoping|risk|chance|try|trying|aim|aiming
    almost|nearly|avoid|prevent|think|believe|rumour*|await*|waiting|pending|need_to|needs_to|must|have_to_be|to_get
    wish|partly|partially|half|vielleicht|eventuell|konnte|konnten|sollte*|hoffe*|fast|vermeiden|warten|muss|mussen
    peut_etre|pourrai*|devrai*|esper*|presque|eviter|attendons|quiza*|podria*|deberia*|casi|evitar|forse|potrebbe*
    dovrebbe*|speriamo|quasi|evitare|misschien|mogelijk|hopen|bijna|talvez|podera|quase|可能|也许|希望|避免|等待
    |争取|快要
    wants|wanted|need_the|you_can|you_may|courier_says|they_say
    supposed_to|meant_to|thought|assumed|apparently|reportedly|allegedly|angeblich|cense*|supuestamente|据说
"""
NO_DOUBT = """
    would like to; # may; may #; must inform|advise|tell|decline|cancel|reject|refuse|ask|report|withdraw|postpone|pass
    need to inform|advise|tell|revise|change|raise|increase|adjust|amend|cancel|push|postpone|move|delay
    muss|mussen .. absehen|mitteilen|informieren|ablehnen|stornieren|absagen|verschieben|anpassen|erhohen; hope .. well
"""
REQUEST = """
    please|pls|plz|kindly|can_you|could_you|would_you|let_us_know|let_me_know|make_sure|ensure|ask_you|need_you
    bitte|bitten|veuillez|merci_de|pourriez|pouvez_vous|por_favor|favor|rogamos|per_favore|preghiamo|si_prega|graag
    gelieve|请|麻烦
"""
NO_REQUEST = """
    please|pls|plz|kindly note|noted|find|see|advised|informed|aware|accept|refer|consider|treat|take|know
    |check_attached
    bitte beachten|finden|entnehmen; veuillez trouver|noter; graag .. bevestigen_wij|informeren_wij|wij; graag bevestig*
    请查收|请知悉|请注意|请见|申请
"""
HISTORY = """
    previously|originally|last_time|last_year|last_month|previous|the_earlier|earlier_order|last_order|other_order|used_to
    usually|normally|wrongly|mistakenly|in_error|by_mistake|told_you|we_said|i_said|i_wrote|you_said|you_wrote|you_say
    ursprunglich|zuvor|letztes_mal|irrtumlich|precedemment|initialement|par_erreur|anteriormente|por_error
    in_precedenza|per_errore|eerder|vorige|por_engano|上次|之前|原定|原本
    the_last_one|last_one|other_customer*|another_customer*|thank_you_for|thanks_for|danke_fur|dank_fur|merci_pour
    gracias_por|grazie_per|bedankt_voor|obrigado_por|obrigada_por|obrigado_pel*|obrigada_pel*
"""
# A line that opens so lists what is still to come.
AGENDA = "^ next|upcoming|planned|pending|expected milestone*|step*|event*|status; ^ nachste* schritt*"
# A sentence that opens so is a question even with no question mark.
INVERTED = """
    ^ is|are|was|were|has|did|does you|we|it|they|there|the|this|our|your; ^ do|have you|we|they; ^ who|why
"""
ASKING = """
    ^ is|are|was|were|has|have|had|do|does|did|can|could|will|would|shall|should you|we|i|it|they|there|the|this
    |our|your
    ^ when|what|why|how|where|which|who|wann|warum|wie|quand|pourquoi|est_ce|cuando|wanneer|quando
"""
# With one of these, whatever the mail says may be something that it takes back.
RETRACTION = """
    is|are|was|been withdrawn|retracted; disregard|ignore that|our|my|previous|earlier|last
    wrong thread|order|recipient; ^ disregard|ignore|forget|scrap|cancel|we_withdraw|i_withdraw that|this|it|above $
    ^ disregard|ignore $
    sent|issued in_error|by_mistake .. our|my|notice; zuruckgezogen|bitte_ignorieren|ne_pas_tenir_compte|作废|请忽略
"""
