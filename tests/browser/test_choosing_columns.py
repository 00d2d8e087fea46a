from playwright.sync_api import expect

SONGS = ["abheri|Nagumomu|Tyagaraja|12", "sri|Endaro|Tyagaraja|14", "hamsanadam|Bantu reeti|Tyagaraja|15"]
HIDES_A_COLUMN = "[...document.querySelectorAll('html, .scroll')].some(it => it.scrollWidth > it.clientWidth)"


def check(page, path, lines):
    path.write_text("\n".join(lines))
    page.goto("/")
    page.get_by_role("link", name="Upload a manifest").first.click()
    page.get_by_label("Spreadsheet").set_input_files(path)
    page.get_by_role("button", name="Check the file").click()


def test_columns_are_chosen_once_for_a_list(page, installation, tmp_path):
    page.set_viewport_size({"width": 390, "height": 800})
    check(page, tmp_path / "book.psv", SONGS)
    assert not page.evaluate(HIDES_A_COLUMN)
    for column, role in enumerate(["ragas", "title", "composer", ""], 1):
        expect(page.get_by_label(f"Column {column}")).to_have_value(role)
    page.get_by_label("Column 4").select_option("Raga")
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_role("alert")).to_contain_text("Only one column can be the Raga column")
    page.get_by_label("Column 4").select_option("Reference")
    page.get_by_role("button", name="Continue").click()
    expect(page.locator(".counts")).to_contain_text("3 new")
    page.get_by_role("button", name="Import").click()
    expect(page.locator(".legend li")).to_have_text(["Ready 3"])

    check(page, tmp_path / "book.psv", [SONGS[0].replace("abheri", "kapi"), SONGS[1]])
    expect(page.get_by_role("heading", name="The next version of “book”")).to_be_visible()
    assert not page.evaluate(HIDES_A_COLUMN)
    page.set_viewport_size({"width": 1280, "height": 800})
    expect(page.get_by_role("row", name="Nagumomu Raga abheri kapi")).to_be_visible()
    expect(page.locator("section", has_text="Lines that are gone")).to_contain_text("Bantu reeti")
    page.get_by_role("button", name="Import").click()
    expect(page.locator(".legend li")).to_have_text(["Ready 2"])
    rows = {row["title"]: (row["list"], row["reference"], *row["ragas"]) for row in installation.export("rows")}
    assert rows == {
        "Nagumomu": ("book", "12", "Kapi"),
        "Endaro": ("book", "14", "Sri"),
        "Bantu reeti": ("book", "15", "Hamsanadam"),
    }
