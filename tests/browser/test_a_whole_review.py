"""From upload through each decision to undo. The steps share one server, since starting it is the slow part."""

from playwright.sync_api import expect

from tests.support.browsing import arrive, pick, press
from tests.support.site import Post, write_manifest

ON_THE_BLOG = {
    "bantu rIti kolu": "haMsanAdaM",
    "endarO mahAnubhAvulu": "SrI",
    "gandhamu puyyarugA": "tODi - mOhanaM",
    "manasulOni marmamu": "hindOLaM",
    "nagumOmu ganalEni": "AbhEri",
    "rAma nannu brOvarA": "harikAmbOji xx",
    "sAmaja vara gamanA": "Xyzzy",
    "teliyalEru rAma": "dhEnuka",
}
ELSEWHERE = {"Manasuloni Marmamu": "Varamu", "Nagumomu Ganaleni": "Abheri"}
# After the call has returned, so that the page it leads away from is still there to answer.
PRESS_ONCE = "key => void setTimeout(() => document.body.dispatchEvent(new KeyboardEvent('keydown', key)))"


def test_a_whole_review(page, site, installation, tmp_path):
    posts = site.add_posts(len(ON_THE_BLOG))
    for post, (title, raga) in zip(posts, ON_THE_BLOG.items(), strict=True):
        post.title, post.raga, post.pallavi = title, raga, f"{title} {post.pallavi}"
    upload(page, write_manifest(tmp_path / "blog.csv", posts))
    expect(page.locator(".legend li")).to_have_text(["Ready 5", "Needs a decision 3"])

    approve_undo_reject_and_put_off(page)
    settle_ragas_and_names(page)
    correct_a_row(page)
    page.goto("/")
    page.get_by_role("button", name="Approve all ready (6)").click()
    expect(page.locator(".messagelist")).to_contain_text("6 approved")

    copies = [Post(f"http://other.example/{raga}", title, raga, "", "") for title, raga in ELSEWHERE.items()]
    upload(page, write_manifest(tmp_path / "other.csv", copies), "Don’t fetch")
    decide_duplicates(page)
    find_in_the_catalogue(page)

    page.goto("/")
    page.locator("tr", has_text="Merged").get_by_role("button", name="Undo").click()
    expect(page.locator("tr", has_text="Merged")).to_contain_text("Undone")
    rows = {row["title"]: (row["status"], *row["ragas"]) for row in installation.export("rows")}
    assert rows == {
        "bantu rIti kolu": ("approved", "Hamsanadam"),
        "endarO mahAnubhAvulu": ("rejected", "Sri"),
        "gandhamu puyyarugA": ("approved", "Mohanam"),
        "manasulOni marmamu": ("approved", "Hindolam"),
        "nagumOmu ganalEni": ("approved", "Abheri"),
        "rAma nannu brOvarA": ("approved", "Harikambhoji"),
        "sAmaja vara gamanA": ("approved", "Hindolam"),
        "Teliyaleru Rama": ("approved", "Dhenuka"),
        "Manasuloni Marmamu": ("pending", "Varamu"),
        "Nagumomu Ganaleni": ("pending", "Abheri"),
    }


def upload(page, manifest, *options):
    page.get_by_role("link", name="Upload a manifest").click()
    page.locator("input[type=file]").set_input_files(manifest)
    for option in options:
        page.get_by_label(option).check()
    page.get_by_role("button", name="Check the file").click()
    page.get_by_role("button", name="Import").click()
    expect(page.locator("h1")).to_have_text(f"{manifest.name} Finished")


def approve_undo_reject_and_put_off(page):
    page.get_by_role("link", name="Imported rows").click()
    arrive(page, "Imported rows")
    press(page, "s", "bantu rIti kolu")
    press(page, "a", "endarO")
    press(page, "u", "bantu rIti kolu Ready")
    press(page, "a", "endarO")
    page.keyboard.press("r")
    page.keyboard.type("a lame lyric")  # each of these letters is also a decision's key
    press(page, "Enter", "gandhamu")
    expect(page.locator(".messagelist")).to_contain_text("Rejected “endarO mahAnubhAvulu”: a lame lyric")
    page.evaluate(PRESS_ONCE, {"key": "ே", "code": "KeyS", "bubbles": True})  # S, on a Tamil keyboard
    arrive(page, "manasulOni")
    press(page, "l", "nagumOmu")


def settle_ragas_and_names(page):
    page.goto("/")
    press(page, "s", "gandhamu")
    expect(page.get_by_role("button", name="Approve")).to_be_disabled()
    press(page, "2", "rAma nannu")
    page.keyboard.press("1")
    press(page, "Enter", "sAmaja")
    page.get_by_role("link", name="Names to resolve").click()
    pick(page, page.locator(".name-line"), "hindOLaM", "Hindolam")
    page.get_by_role("button", name="Save the answers").click()
    expect(page.get_by_text("Every name is resolved")).to_be_visible()


def correct_a_row(page):
    page.get_by_role("link", name="Imported rows").click()
    page.get_by_role("link", name="teliyalEru").click()
    arrive(page, "teliyalEru")
    press(page, "e", "Edit teliyalEru")
    page.get_by_label("Title", exact=True).fill("Teliyaleru Rama")
    pick(page, page.locator(".field-tala"), "rUpakaM", "Rupakam")
    page.locator("textarea.lyric").first.fill("teliyalEru rAma bhakti mArgamunu")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".facts")).to_contain_text("Rupakam")
    expect(page.locator("p.lyric").first).to_have_text("teliyalEru rAma bhakti mArgamunu")


def decide_duplicates(page):
    press(page, "s", "Manasuloni Marmamu Possible duplicate")
    expect(page.locator("mark")).to_have_text(["Varamu", "Hindolam"])
    press(page, "n", "Nagumomu Ganaleni Strong duplicate")
    press(page, "m", "What needs you now")


def find_in_the_catalogue(page):
    page.keyboard.press("/")
    page.keyboard.type("नगुमोमु")
    press(page, "Enter", "Krithis")
    page.get_by_role("link", name="nagumOmu ganalEni").click()
    expect(page.locator("#content")).to_contain_text("other.example")
    expect(page.locator("p.lyric").first).to_contain_text("nagumOmu ganalEni")
