from catalog.sections import edited, heading


def test_typed_charanams_are_numbered_when_there_are_several():
    typed = [({}, "pallavi", "dEva"), ({}, "charanam", "rAma"), ({}, "charanam", "hari")]
    assert list(map(heading, edited(typed))) == ["Pallavi", "Charanam 1", "Charanam 2"]
    assert list(map(heading, edited(typed[:2]))) == ["Pallavi", "Charanam"]


def test_a_section_keeps_its_label_until_it_is_given_a_type():
    was = {"place": 0, "type": "unknown", "text": "dEva", "label": "sancAri"}
    assert heading(*edited([(was, "unknown", "rAma")])) == "sancAri"
    assert heading(*edited([(was, "verse", "dEva")])) == "Verse"
