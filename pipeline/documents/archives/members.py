"""What the archive formats share: their members' names, and what to say of those that cannot be had."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pipeline.core.charsets import charset_of
from pipeline.item.controls import Control
from pipeline.item.findings import Finding

#: A name such as `发票.pdf` is too short for the detector. These are words that business files are named with.
_TELLTALE_WORDS = {
    "gb18030": "发票 箱单 提单 合同 报价 订单 报关 报告 证书 产地 对账 清单 明细 附件 扫描 文件 资料 图片 运单",
    "big5": "發票 箱單 提單 合約 合同 報價 訂單 報關 報告 證書 產地 對帳 清單 明細 附件 掃描 文件 資料 請款",
    "cp932": "請求 見積 注文 発注 納品 領収 契約 明細 報告 証明 資料 添付 写真 インボイス リスト",
    "cp949": "송장 견적 계산서 발주 계약 명세 보고서 증명 청구 영수증 자료 첨부 사진 인보이스",
}
#: Western Windows names the files of a zip folder in the code page of DOS, where these are the accented letters.
_DOS_NAMES = re.compile(rb"(?:[\0-\x7f]|[\x80-\x90\x93-\x95\x97\x99\x9a\xa0-\xa7]\xe1?(?![\x80-\xff]))*+")


@dataclass
class Losses:
    """The members that did not come out. They stop the archive, and its other members go on."""

    locked: int = 0
    damaged: int = 0
    unsupported: int = 0

    def findings(self, password: str | None) -> list[Finding]:
        findings = [Control.ENCRYPTION.passed()]
        if self.locked:
            cause = "the password does not open" if password else "need a password"
            findings = [Control.ENCRYPTION.stopped(f"Files in it that {cause}: {self.locked}.")]
        if self.damaged:
            findings.append(Control.STRUCTURE.stopped(f"Files in it that are cut short or damaged: {self.damaged}."))
        elif self.unsupported:
            detail = f"Files in it that are compressed in an unsupported way: {self.unsupported}."
            findings.append(Control.STRUCTURE.stopped(detail))
        return findings


def decode_names(names: Sequence[bytes]) -> list[str]:
    """Names in no stated encoding are in that of the sender's computer, which all of them together show best."""
    joined = b"\n".join(names)
    encoding = charset_of(joined)
    if encoding != "utf-8":
        words = ((codec, word) for codec, listed in _TELLTALE_WORDS.items() for word in listed.split())
        told = (codec for codec, word in words if word.encode(codec) in joined)
        encoding = next(told, "cp850" if _DOS_NAMES.fullmatch(joined) else encoding)
    return [name.decode(encoding, "replace") for name in names]
