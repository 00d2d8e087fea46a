from playwright.sync_api import expect


def test_a_look_alike_is_added_knowingly_and_a_spreadsheet_is_imported_and_undone(page, tmp_path):
    page.goto("/admin/catalog/raga/add/")
    page.locator("#id_name").fill("Mohannam")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_contain_text("already read as the raga “Mohanam”")
    page.get_by_label("“Mohannam” is a different raga").check()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Added by a curator")).to_be_visible()

    page.goto("/admin/catalog/raga/")
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    rows = download.value.path().read_text("utf-8").replace("Hanumatodi; Janatodi", "Hanumatodi; Xylo")
    (file := tmp_path / "ragas.csv").write_text(f"{rows}Kalyanni,,,Kalyani\n", "utf-8")
    page.get_by_role("link", name="import it").click()
    page.get_by_label("File").set_input_files(file)
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("1 to add, 1 to change")).to_be_visible()
    page.get_by_label("It is a different raga").check()
    page.get_by_role("button", name="Import 2 rows").click()
    expect(page.get_by_text("1 added, 1 changed")).to_be_visible()
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("Undid: Imported raga names")).to_be_visible()
