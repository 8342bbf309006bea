"""What the tests do at the keyboard, and what they look at."""

from playwright.sync_api import expect

expect.set_options(timeout=15_000)

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}


def press(page, *keys):
    """Returns the id of the frame that is then shown."""
    for key in keys:
        page.keyboard.press(key)
    return page.evaluate("truedeck.current()")


def title(page):
    return page.locator("#stage").get_by_role("heading")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def notes(page):
    """The text of each note that is shown, by its kind."""
    return {
        note.get_attribute("data-note"): note.locator(".prose").text_content()
        for note in page.locator("#notes .note:visible").all()
    }


def scribble(page):
    page.mouse.move(300, 300)
    page.mouse.down()
    page.mouse.move(500, 400, steps=2)
    page.mouse.up()
