from playwright.sync_api import expect


def test_a_site_is_added_previewed_and_imported_from_its_sitemap(page, site):
    site.feed, site.has_sitemap = "off", True
    site.add_posts(14, "songs.example")
    page.goto("/admin/imports/source/")
    page.get_by_label("Address of a site").fill("songs")
    page.get_by_role("button", name="Add this site").click()
    expect(page.get_by_text("is not a site’s address")).to_be_visible()
    page.get_by_label("Address of a site").fill("songs.example")
    page.get_by_role("button", name="Add this site").click()
    address = page.url
    page.get_by_label("Check for changes").select_option(label="Weekly")
    page.get_by_role("button", name="Save").click()
    page.goto(address)
    expect(page.get_by_text("Checked weekly")).to_be_visible()

    page.get_by_role("button", name="Import all posts").click()
    expect(page.get_by_text("The sitemap lists 14 new pages")).to_be_visible()
    assert site.asked(".html") == []
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.get_by_label("Fetch at most").fill("12")
    page.get_by_role("button", name="Import these pages").click()
    expect(page.get_by_text("New posts: 12.")).to_be_visible()
    page.get_by_role("link", name="See the batch").click()
    expect(page.get_by_role("heading", name="All posts of songs.example")).to_be_visible()
