"""Steps that browser tests share."""

from playwright.sync_api import expect


def press(page, key, leads_to):
    page.wait_for_load_state()
    page.evaluate("document.body.classList.add('left-behind')")
    page.keyboard.press(key)
    arrive(page, leads_to)


def arrive(page, heading):
    expect(page.locator("body:not(.left-behind) h1")).to_contain_text(heading)
    page.wait_for_load_state()


def pick(page, within, typed, name):
    within.locator(".select2-selection").first.click()
    page.keyboard.type(typed)
    page.locator(".select2-results").get_by_role("option", name=name, exact=True).click()
