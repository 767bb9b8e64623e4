"""The studio in Chromium. Every test also fails on a console error or an outside request."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

import browsers
import gridkit

CLIFF = 4, 12
RULE = """from gridkit.plugin import *
def update(agent, step):
    {}
@hookimpl
def gridkit_learners():
    return [Learner("mine", after_step=update)]
"""
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with browsers.chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser):
    trouble, contexts = [], []

    def open_page(address, context=None, **device):
        if context is None:
            contexts.append(
                context := browser.new_context(
                    **device or {"viewport": {"width": 1280, "height": 860}}
                )
            )
        page, home = context.new_page(), urlsplit(address).netloc
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(error.stack))
        for event in "request", "websocket":
            page.on(event, lambda sent: home in sent.url or trouble.append(sent.url))
        page.goto(address)
        page.wait_for_selector("body[aria-busy=false]", timeout=60_000)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not trouble


def spot(page, row, column, shape=CLIFF):
    box = page.locator(".extent").first.bounding_box()
    return box["x"] + (column + 0.5) * box["width"] / shape[1], box["y"] + (row + 0.5) * box[
        "height"
    ] / shape[0]


def best(page, value):
    expect(page.locator(".truth .verdict")).to_contain_text(f"from the start is {value}.")


def steps(page):
    return page.locator(".figures dd").nth(1)


def test_a_lesson_is_played_edited_undone_reloaded_and_shared(visit, address):
    page = visit(address)
    assert "token" not in page.url
    expect(page.locator("#lesson")).to_contain_text("SARSA")
    text, original = page.locator("#text"), page.input_value("#text")
    page.click("#play")
    expect(page.locator(".lane .verdict").nth(1)).to_contain_text("The path")
    page.mouse.move(*spot(page, 2, 5))
    page.mouse.down()
    page.mouse.move(*spot(page, 1, 5))
    page.mouse.up()
    best(page, -17)
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_text("Play")
    page.keyboard.press("Control+z")
    expect(text).to_have_value(original)
    page.keyboard.press("Control+Shift+z")
    best(page, -17)

    painted = page.input_value("#text")
    text.fill(broken := painted.replace("S C", "S ?"))
    expect(page.locator("#text-error")).to_contain_text("Line 9: '?' is not a known tile")
    learned = steps(page).inner_text()
    page.reload()
    expect(page.locator("#text-error")).to_contain_text("Line 9")
    expect(text).to_have_value(broken)
    expect(steps(page)).to_have_text(learned)
    page.click("#undo")
    expect(text).to_have_value(painted)

    page.get_by_label("alpha", exact=True).first.fill("0.75")
    page.keyboard.press("Enter")
    page.click("#share")
    expect(page.locator("#remark")).to_contain_text("the very same numbers")
    assert "--alpha piecewise:0.25:" in page.input_value("#command")
    with page.expect_download() as download:
        page.click("#needed")
    assert gridkit.load(download.value.path()).changes

    other = visit(page.input_value("#link"), page.context)
    best(other, -17)
    expect(other.get_by_label("alpha", exact=True).first).to_have_value("0.75")
    expect(steps(other)).to_have_text("0")
    other.click("#lessons [data-name=key-door]")
    best(other, 51.8484)
    page.click("#share-dialog .close")
    best(page, -17)
    other.click("#undo")
    best(other, -17)

    # The keyboard alone: into a map, two cells up, and a wall; then a fence below the next cell.
    other.locator(".scroller").first.focus()
    for key in "ArrowUp", "ArrowUp", "Enter", "ArrowRight", *["Shift+B"] * 3, "Shift+Enter":
        other.keyboard.press(key)
    expect(other.locator("#details h2")).to_contain_text("Cell (1, 1)")
    expect(other.locator("#text")).to_have_value(re.compile(r"\n# \. \. \. \. #[\s\S]*\n\. _ "))


@pytest.mark.slow
def test_neither_a_dragged_start_nor_undo_loses_anything(visit, address):
    page = visit(address)
    text, original = page.locator("#text"), page.input_value("#text")
    page.click("[value='tile start']")
    page.mouse.move(*spot(page, 3, 0))
    page.mouse.down()
    for cell in (3, 1), (3, 2), (2, 2):
        page.mouse.move(*spot(page, *cell))
        page.wait_for_timeout(50)
    page.mouse.up()
    best(page, -10)
    assert page.input_value("#text").count("C") == original.count("C")

    text.fill(broken := original.replace("S C", "S ?"))
    expect(page.locator("#text-error")).to_contain_text("Line 9")
    for away, back in ("#undo", "#redo"), ("[data-name=key-door]", "#undo"):
        page.click(away)
        expect(page.locator("#text-error")).to_be_empty()
        page.click(back)
        expect(page.locator("#text-error")).to_contain_text("Line 9")
        expect(text).to_have_value(broken)

    text.fill(original)
    best(page, -13)
    page.locator(".algo").first.select_option("dyna-q")
    page.click("[data-name=cliff]")  # the same map, with other learners
    expect(page.locator(".algo").first).to_have_value("sarsa")
    page.click("#undo")
    expect(page.locator(".algo").first).to_have_value("dyna-q")


@pytest.mark.slow
def test_users_text_stays_text_and_the_key_follows_the_layer_on_a_phone(visit, address):
    page = visit(address, viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True)
    words = "<img src=x onerror=alert(1)></script>"
    text = f'title = "{words}"\ntiles.M = {{ label = "{words}", reward = -2 }}\n'
    text += 'wind = [0, 1, 1, 2, 0]\nmap = "S M . . . / . . . . G"'
    page.click("#open")
    page.set_input_files(
        "#file", {"name": "x y.grid", "mimeType": "text/plain", "buffer": text.encode()}
    )
    for place in "#lesson", "#brushes", "#key", "#fields":
        expect(page.locator(place)).to_contain_text(words)
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator(".wind-ruler").first.locator("span").all_inner_texts() == ["↑1", "↑1", "↑2"]
    for control in "#play", "#brushes", ".extent":
        expect(page.locator(control).first).to_be_in_viewport()
    page.tap("[value='tile trap']")
    page.touchscreen.tap(*spot(page, 1, 0, (2, 5)))
    expect(page.locator("#key")).to_contain_text("trap")
    assert "X . . . G" in page.input_value("#text")
    page.tap("#layers [value=Map]")
    expect(page.locator("#key")).not_to_contain_text("not visited")
    for width in 768, 1000, 1024, 1180, 1366:  # tablets
        page.set_viewport_size({"width": width, "height": 768})
        assert page.locator("#speed input").bounding_box()["width"] > 70, width
        assert page.evaluate("document.documentElement.scrollWidth") == width
    page.evaluate("localStorage.clear()")
    page.reload()
    expect(page.locator("#waiting")).to_contain_text("Open the address")


@pytest.mark.slow
def test_an_endless_rule_is_stopped_and_a_saved_one_is_loaded_again(visit, studio, tmp_path):
    (rule := tmp_path / "mine.py").write_text(RULE.format("while True: pass"))
    with studio("cliff", "--plugin", rule) as (address, _):
        page = visit(address)
        expect(page.locator(".algo").first).to_have_value("mine")
        page.mouse.click(*spot(page, 2, 5))
        best(page, -15)
        page.click("#step")
        page.click("#stop", timeout=60_000)
        expect(page.locator(".lane .error").first).to_contain_text("It was stopped")
        best(page, -15)
        rule.write_text(RULE.format("agent.q[step.state, step.action] = 1234"))
        expect(page.locator("#notice")).to_contain_text("loaded again")
        page.click("#step")
        expect(page.locator(".equation").first).to_contain_text("1234")
        best(page, -15)
        page.close()


@pytest.mark.slow
def test_exact_values_that_tie_but_for_rounding_are_both_bold(visit, address):
    page = visit(address)
    page.fill("#text", 'slip = 0.2\ngamma = 0.95\nmap = "S.... / ..... / ..... / ..... / ....G"')
    expect(page.locator("#rows")).to_have_value("5")
    for k in range(4):  # on the diagonal, right and down are alike
        page.mouse.move(*spot(page, k, k, (5, 5)))
        expect(page.locator("#details h2")).to_contain_text(f"Cell ({k}, {k})")
        expect(page.locator("#details td.best:nth-child(3)")).to_have_count(2)
