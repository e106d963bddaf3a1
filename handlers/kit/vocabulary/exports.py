"""How ERPs and spreadsheets title their columns: in lower case, with no accents or marks, and the likeliest first."""

#: Words that add nothing to a title.
FILLERS = "no nos nr num number numbers numero nummer n id ref reference of the de du d del di da do"
#: By the kind of record that the title suggests.
REFERENCES = {
    "order": "po|p o|purchase order|purch order|purchasing document|purchasing doc|ebeln|ponumber|purchid|our order|"
    "order|bestellung|bestellnummer|bestellnr|bestell|einkaufsbeleg|bon commande|commande|orden compra|pedido|"
    "ordine acquisto|ordine|inkooporder|ordernummer|sales order|so|auftrag|auftragsnummer|采购订单号|订单号|注文番号",
    "lot": "lot|batch|lote|lotto",
    "shipment": "shipment|consignment|sendung",
    "job": "job|work order|works order",
    "contract": "contract|vertrag|contrat|contrato",
    "": "our|document|doc|docnum|tranid|transaction|record|beleg|belegnummer|referenz|referencia",
}
USUAL_KIND = "order"
#: A receipt's quantity is what has come.
RECEIPTS = "grn|goods receipt|receipt|receipt date|date received|received date|received on|grn date|wareneingang"
TITLES = {
    "kind": "record type|record kind",
    "parent": "parent record|parent order|parent po|blanket order|blanket po",
    "aliases": "vendor order|supplier order|vendor sales order|supplier sales order|vendors order|suppliers order|"
    "confirmation|acknowledgement|booking|tracking|external document|auftragsbestatigung",
    "amount": "gross total|total gross|gross amount|gross value|total incl vat|total inc vat|amount including vat|"
    "amount incl vat|total incl tax|grand total|order total|po total|total order|total order value|order value|"
    "po value|order amount|po amount|document total|doctotal|bestellwert|gesamtbetrag|bruttobetrag|total ttc|"
    "montant ttc|importe total|total amount|total value|total|amount|value|net total|net amount|net value|"
    "betrag|summe|gesamt|montant|total ht|importe|totale|importo|totaal|bedrag|valor total|金额",
    "currency": "currency code|order currency|document currency|curr|cur|ccy|crcy|waers|wahrung|waehrung|devise|"
    "moneda|moeda|valuta|币种",
    "line": "po line|order line|line|ln|line item|position|pos|ebelp|ligne|linea|riga|regel|行号",
    "code": "item code|product code|stock code|part code|our code|our part|sku|material|matnr|part|article|"
    "artikelnummer|artikelnr|artikel|code article|codigo|codice|articolo|articulo|item|product|物料编码",
    "description": "item description|product description|line description|material description|part description|"
    "item name|product name|short text|desc|bezeichnung|beschreibung|kurztext|designation|libelle|descripcion|"
    "descrizione|descricao|omschrijving|物料名称",
    "quantity": "qty ordered|ordered qty|quantity ordered|ordered quantity|order qty|order quantity|po qty|po quantity|"
    "qty|ordered|bestellmenge|menge|anzahl|quantite|qte|cantidad|quantita|quantidade|aantal|数量",
    "unit": "uom|u m|um|unit measure|unit measure code|order unit|purchase unit|oun|units|einheit|mengeneinheit|me|"
    "unite|unidad|unita|eenheid|单位",
    "unit_price": "net price|net unit price|unit cost|direct unit cost|direct unit cost excl vat|unit price excl vat|"
    "price each|unit amount|purchase price|cost price|price|rate|cost|netpr|einzelpreis|nettopreis|stuckpreis|preis|"
    "prix unitaire|prix unitaire ht|pu ht|prix|precio unitario|precio|prezzo unitario|prezzo|preco unitario|prijs|单价",
    "per": "price unit|price per|price quantity|price qty|peinh|preiseinheit|pe",
    "due_date": "delivery date|deliv date|requested delivery date|required date|date required|required by|need by|"
    "need by date|needed by|requested receipt date|expected receipt date|expected date|expected arrival|due|"
    "promised date|liefertermin|lieferdatum|date livraison|fecha entrega|data consegna|data entrega|leverdatum|"
    "交货日期",
    "received": "qty received|received qty|quantity received|received quantity|total received|received to date|"
    "qty recd|qty rcvd|recd|rcvd|gr qty|gr quantity|delivered qty|qty delivered|quantity delivered|delivered quantity|"
    "delivered|gelieferte menge|geliefert|we menge|quantite recue|qte recue|cantidad recibida|recibido|"
    "quantita ricevuta|ontvangen|已收数量",
    "message_id": "internet message|internetmessageid|message|msg|mail|nachrichten",
    "template": "mail type|email type|message type|vorlage|modele|plantilla",
    "to": "recipient|recipients|recipient address|sent to|to address|empfanger|an|destinataire|destinatario",
    "sent_at": "sent|sent on|sent date|date sent|date time|timestamp|date|gesendet|datum|fecha|data",
}
#: Words in the title of a column that says who writes.
SENDER = "email emails mail mails emailaddress courriel correo mailadresse sender senders domain domains 邮箱 电子邮件"
#: Whose address it is, where that is one of our own people.
OURS = "buyer purchaser requester requestor requisitioner owner created creator our internal user einkaufer acheteur"
#: Beside the names in `roles`.
ROLES = {
    "supplier": "lieferant lieferanten kreditor fournisseur proveedor fornitore fornecedor leverancier 供应商邮箱",
    "customer": "customer client kunde kunden cliente klant",
}
#: The role of an unexplained address, by a title that the table has.
USUAL_ROLE = {"supplier": "po|p o|purchase order|purchasing document|bestellung|bestellnummer|bestellnr|bestell"}
#: These pass on the mail of many companies.
PLATFORMS = "ariba.com coupahost.com tradeshift.com basware.com intuit.com xero.com netsuite.com myob.com"
TOTALS = r"(?:grand |sub-? ?|report |overall )?totals?(?: general)?|sum|(?:gesamt|zwischen)?summe|gesamt|totale|totaal"
