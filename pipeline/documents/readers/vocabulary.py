"""What gives away an encoding where there is too little text for statistics."""

#: Without those, such as `ø` and `ì`, whose bytes are common letters in Central Europe and Turkey.
WESTERN_CHARACTERS = "àáâãäçèéêëíîïñóôöùúüßÀÁÂÄÇÉÍÑÓÖÚÜºª°§£€©®–—‘’“”„\xa0"

#: Words that business files are named with.
TELLTALE_WORDS = {
    "gb18030": "发票 箱单 提单 合同 报价 订单 报关 报告 证书 产地 对账 清单 明细 附件 扫描 文件 资料 图片 运单",
    "big5": "發票 箱單 提單 合約 合同 報價 訂單 報關 報告 證書 產地 對帳 清單 明細 附件 掃描 文件 資料 請款",
    "cp932": "請求 見積 注文 発注 納品 領収 契約 明細 報告 証明 資料 添付 写真 インボイス リスト",
    "cp949": "송장 견적 계산서 발주 계약 명세 보고서 증명 청구 영수증 자료 첨부 사진 인보이스",
}
