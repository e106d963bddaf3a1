"""What a number may be called, beyond the labels of the documents' vocabulary, in their notation and languages."""

from enum import StrEnum


class Sort(StrEnum):
    """What a label says that a number is."""

    ORDER = "order"
    LOT = "lot"
    #: Some reference, with no word on what of.
    ANY = "any"
    BILL = "bill"
    QUOTE = "quote"
    CARRIAGE = "carriage"
    #: A customer's or a supplier's account.
    ACCOUNT = "account"
    PART = "part"
    #: Another paper or thing of the sender's, such as a sales order.
    THEIRS = "theirs"
    #: What identifies no piece of business: a sum, a quantity, a telephone, a postcode, a tax or a bank number.
    FIGURE = "figure"


#: Each is a label by itself, and a firmer one in each language's words for "number of".
NOUNS = {
    Sort.ORDER: """
        {|your|customer|client|purchase|work} order; orders; po; bestellung; bestell; auftrag; commande; pedido; orden
        ordine; bestelling; encomenda; zamówienie; zamówienia; beställning; sipariş; 订单; 訂單; 注文; 発注""",
    Sort.LOT: "lot; batch; charge; chargen; los; lote; lotto; partia; partii; parti; 批; 批次; ロット",
    Sort.ANY: "job; case; contract; ticket",
    Sort.BILL: """
        invoices; {credit|debit} {note|notes|memo}; rechnungen; re nr; rg; gutschrift; factures; avoir; facturas
        abono; fatture; facturen; faturas; faktury; faktura; faktur; fakturor; 发票; 發票; 請求書""",
    Sort.QUOTE: "quotes; quotations; angebot; devis; presupuesto; oferta; offerta; offerte; offert; teklif; 报价; 見積",
    Sort.CARRIAGE: """
        tracking; {parcel|package} tracking; track and trace; parcel; consignment; container; seal; waybill; pro
        sendung; sendungsverfolgung; paket; frachtbrief; buchung; suivi; colis; conteneur; réservation; seguimiento
        guía; contenedor; reserva; tracciamento; prenotazione; zending; boeking; rastreio; rastreamento; przesyłki
        spårning; kolli; takip; kargo takip; 快递; 运单; 運單; 跟踪; 物流; 订舱; 追跡; 伝票; 送り状""",
    Sort.ACCOUNT: """
        customer; cust; client; {|customer|your|trade} account; acct; acc; a/c; debtor; supplier; vendor; member
        kunde; kunden; kd; debitor; debitoren; lieferanten; konto; kundenkonto; compte; compte client; fournisseur
        cliente; cuenta; proveedor; conto; fornitore; klant; klanten; debiteur; debiteuren; relatie; conta
        fornecedor; klienta; kund; müşteri; cari; hesap; 客户; 客戶; 供应商; 顧客; お客様; 取引先""",
    Sort.PART: """
        {|your|our|mfr} {part|item|article|product}; p/n; art; sku; ean; gtin; upc; model; material; style; serial
        s/n; hs; tariff; commodity; drawing; cat; catalogue; artikel; teile; teil; serien; zolltarif; pièce; produit
        série; artículo; producto; pieza; articolo; prodotto; onderdeel; artigo; produto; peça; artykułu; części
        towaru; produkt; ürün; parça; stok; 物料; 零件; 产品; 型号; 货号; 料号; 品番; 型番; 部品; 商品""",
    Sort.THEIRS: "policy; cheque; sales order; so; s/o; verkooporder; 销售订单; 受注",
    Sort.FIGURE: """
        tel; telephone; phone; ph; mobile; mob; cell; fax; whatsapp; call; ext; hotline; telefon; telefax; handy
        mobil; téléphone; portable; teléfono; móvil; telefono; cellulare; telefoon; telefone; telemóvel; celular
        faks; gsm; cep; 电话; 電話; 手机; 传真; 傳真; 携帯
        post code; postal code; zip; zip code; pin; pin code; po box; box; plz; postleitzahl; postfach; code postal
        cp; bp; código postal; apartado; cap; postbus; kod pocztowy; postnummer; posta kodu; 邮编; 邮政编码; 郵遞區號
        郵便; vat; vat reg; gst; tax; tax id; eori; duns; company; company reg; registration; reg; ust id; ust idnr
        steuer; hrb; tva; siret; siren; nif; cif; iva; partita iva; piva; btw; kvk; cnpj; nip; regon; krs; org; moms
        vergi; vkn; 税号; 登録; iban; sort code; routing; bank account; blz; kto; rekening; bankgiro; plusgiro; 账号
        帳號; 口座; amount; amount due; total; subtotal; sum; balance; price; value; net; gross; betrag; summe
        gesamt; gesamtbetrag; preis; montant; prix; importe; precio; importo; totale; prezzo; bedrag; totaal; prijs
        valor; preço; kwota; razem; cena; belopp; summa; pris; tutar; toplam; fiyat; 金额; 金額; 合计; 合計; 总额
        单价; quantity; qty; weight; menge; anzahl; stückzahl; gewicht; quantité; qté; poids; cantidad; peso
        quantità; qtà; aantal; quantidade; qtd; ilość; waga; antal; vikt; miktar; adet; ağırlık; 数量; 數量; 重量""",
}
#: Whole labels.
PHRASES = {
    # Business Central prints the buyer's order as an external document.
    Sort.ORDER: """
        {external|ext|customer|your} {document|doc} {no|number}; externe beleg{nummer|nr}; extern document{nummer|nr}
        {no|n} {document|doc} externe; {no|n|nr} documento {externo|esterno}""",
    Sort.ANY: """
        {please|pls|kindly|always|to} quote; quoting; {customer|client|your} {ref|reference} {|no|number}
        {our|} file; {to|for} your account; on account; account of""",
    Sort.FIGURE: """
        {total|order|invoice} {value|amount|total|quantity|qty}; {total|balance} {due|payable}; bestellmenge
        bestellwert; {quantity|qty} {ordered|shipped|delivered}; direct {line|dial}
        registered in {england|scotland} {|and wales} no""",
}
NUMBER_OF = (
    "@{|s} {no|nos|nr|n|num|number|numbers|nummer|numer|numarası|#|id|code|kodu}",
    "@{号|号码|编号|单号|號|號碼|編號|番号|コード}",
    "{no|n|nr|num|numero|numer|code|codigo|codice|kod} {|de|du|d|de la|del|di|do|da} @",
)
#: What may stand between a label and its number.
FILLERS = "is|was|are|ist|lautet|est|es|e|no|nr|n|number|ref|of|us|on|为|是|は"
#: These make a number a quantity even after "order". In "order 10484 pallets", the pallets may be that order's.
MEASURES = (
    "pcs?|pieces|units|pairs|kgs?|tonnes|lbs|metres|meters|litres|stk|stuck|pces|unites|uds|unidades|piezas|pz|pezzi"
    "|stuks|pecas|szt|adet"
)
#: After a number, these make it a quantity, a sum or a postcode.
UNITS = (
    f"{MEASURES}|ea|sets|cartons|ctns|boxes|pallets|st|usd|eur|gbp|cny|rmb|jpy|chf|inr|sek|pln|euros?|dollars"
    "|china|p\\.? ?r\\.? ?china|india|singapore"
)
SIGNS = "件个個套台元円€£$%"
#: Before a number, these make it a postcode.
PLACES = "singapore|china|india"
#: The kinds of record that such a number identifies, besides those that are named as its label is.
KINDS = {
    Sort.QUOTE: "rfq|enquir|inquir|tender|quot|bid",
    Sort.CARRIAGE: "ship|consign|freight|transport|deliver|load|cargo|booking",
    Sort.BILL: "invoice|bill|credit",
}
#: In a label or a kind, these speak of an order.
ORDER = "order|auftrag|bestell|commande|pedido|orden|ordine|encomenda|zamowien|siparis|订单|注文|purchas|^po$"
#: These are everyday words or goods too, and count only with a colon or a word for "number".
NEVER_BARE = """
    so s/o pro cat art los charge case company reg org style box cp bp cap pin cell ph ext net gross sum seal material
    portable handy zip member policy drawing 批"""
#: Before "order" or "ref" on a bill, these make the number its issuer's.
OUR = "our|unsere?|notre|nuestr[oa]|nostr[oa]|ons|onze|noss[oa]|nasze?|vart?"
#: Between one of each of these, a number with no label is a name, and no quantity or part of an address.
BEFORE_REFERENCE = "re|fw|fwd|aw|for|on|regarding|concerning|against|and|but|that|confirm|confirming|zu|pour|para|voor"
AFTER_REFERENCE = (
    "is|are|was|were|has|have|had|will|would|should|can|cannot|and|but|now|ships|shipped|left|leaves|went|goes|dispatched|despatched"
    "|confirmed|ready|delayed|delivered|update|status|ist|wurde|wird|hat|est|sera|esta|wordt"
)
