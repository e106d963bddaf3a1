"""Writing systems."""

#: A run of words in a script whose denials and conditions the cues do not know: those from Greek to Khmer in Unicode,
#: and Korean, or the hiragana in which Japanese writes its grammar. A lone name is too short.
UNREAD = r"(?:[\u0370-\u17ff\uac00-\ud7af] ?){12}|[\u3041-\u3096]{3}"

#: Signs that say no without a word, and the empty box of a checklist.
CROSS, EMPTY_BOX = "[❌❎✖✗✘👎🚫⛔🛑]", r"\[ ?\]|[☐□⬜]"

# The traditional Chinese characters that the phrases use, and the simplified ones in which they are written.
TRADITIONAL = (
    "訂單價報貨發艙號確認備產遲誤開離飛達簽關稅繳驗樣測試檢結過審駁絕無沒問題數條調為後請謝復覆戶賬帳銀變"
    "換資託還爭議異糾紛凍釋權賣買運費櫃裝證機場倉庫預計將會經這個們與應總額損壞標準週來時間隻現從對據編碼"
    "質貸項錯緊詢參棄緒畢啟車點內餘續務淨實際設撥當給辦動"
)
SIMPLIFIED = (
    "订单价报货发舱号确认备产迟误开离飞达签关税缴验样测试检结过审驳绝无没问题数条调为后请谢复复户账帐银变"
    "换资托还争议异纠纷冻释权卖买运费柜装证机场仓库预计将会经这个们与应总额损坏标准周来时间只现从对据编码"
    "质贷项错紧询参弃绪毕启车点内余续务净实际设拨当给办动"
)
