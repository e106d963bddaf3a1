from tests.support import post


def pages(client, path, key, **query):
    found = [client.get(path, params={"limit": 2, **query}).json()]
    while found[-1]["more"]:
        found.append(client.get(path, params={"limit": 2, "after": found[-1]["next"], **query}).json())
    return [each for page in found for each in page[key]]


def test_records_and_points_are_read_page_by_page_and_a_point_is_closed(office, client):
    office.import_records("kind,reference,parties,currency\norder,PO/26/7,kiln.example,EUR")
    rows = "".join(f"{each},MUG,10,2.50,2026-03-04,4\n" for each in ("PO/26/7", "PO-26-1002", "PO-26-1003"))
    office.import_lines("reference,code,quantity,unit_price,due_date,received\n" + rows)
    assert len({each["reference"] for each in pages(client, "/api/records", "records")}) == 7
    assert len(pages(client, "/api/records", "records", received="part", party="kiln")) == 3
    record = client.get("/api/records/po/26/7").json()
    assert (record["state"]["ordered"], record["state"]["stage"]) == ("25.00", "partly_received")
    assert (record["lines"][0]["dispatched"], client.get("/api/records/PO-0").status_code) == ("4", 404)

    late = pages(client, "/api/attention", "points", kind="late")
    assert [(each["party"], each["date"], each["lines"][0]["open"]) for each in late] == [
        ("kiln.example", "2026-03-04", "6")
    ] * 3
    assert pages(client, "/api/attention", "points", on="2026-03-04") == []
    mark = f"/api/attention/{late[0]['id']}/mark"
    assert [client.put(mark, json=each).status_code for each in ({"until": "2026-01-01"}, {})] == [409, 204]
    assert pages(client, "/api/attention", "points", kind="late") == late[1:]
    assert (client.delete(mark).status_code, pages(client, "/api/attention", "points", kind="late")) == (204, late)


def test_waiting_items_are_read_in_order_of_arrival(office, client):
    office.configure(post.RULES, POSTROOM_SHADOW="1")
    boxes = ("north", "south", "north")
    ids = [office.process(mail, mailbox=box)["id"] for mail, box in zip(post.ready_mails(3), boxes, strict=True)]
    assert [each["id"] for each in pages(client, "/api/waiting", "items")] == ids
    assert [each["id"] for each in pages(client, "/api/waiting", "items", mailbox="north", party="kiln")] == ids[::2]
