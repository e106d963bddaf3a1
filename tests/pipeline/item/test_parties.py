from pipeline.item.parties import Party


def test_a_domain_is_the_same_however_its_accents_are_encoded():
    assert Party.parse("cafe\u0301.example") == Party.parse("caf\xe9.example") == Party("xn--caf-dma.example")
