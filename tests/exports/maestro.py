"""Runs a flow by the rules of Maestro's web driver: a node's own untrimmed text, inside the window."""

import re

import yaml

_NODES = """(css) => [...document.querySelectorAll(css ?? "body *")].flatMap((el) => {
  const box = el.getBoundingClientRect();
  const own = [...el.childNodes].filter((one) => one instanceof Text)
    .map((one) => one.data.replace("\\n", ""));
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  return box.height && y > 0 && y < innerHeight ? [{ text: el.value || own.join(""), x, y }] : [];
})"""


def run_flow(page, text):
    def find(target):
        nodes = page.evaluate(_NODES, target.get("css"))
        pattern = re.compile(target.get("text", ".*"), re.IGNORECASE | re.DOTALL)
        return next((one for one in nodes if pattern.fullmatch(one["text"])), None)

    header, commands = yaml.safe_load_all(text)
    for name, given in (next(iter(one.items())) if isinstance(one, dict) else (one, 50) for one in commands):
        match name:
            case "launchApp":
                page.goto(header["url"])
            case "scrollUntilVisible":
                for _ in range(20):
                    if not find(given["element"]):
                        page.evaluate(
                            "(by) => scrollBy(0, by)", 300 if given["direction"] == "DOWN" else -300
                        )
                assert given.get("optional") or find(given["element"]), given
            case "tapOn":
                node = find(given)
                assert node, f"Element not found: {given}"
                page.mouse.click(node["x"], node["y"])
            case "pressKey":
                assert given in ("Enter", "Backspace"), f"Unsupported key {given}"
                page.keyboard.press(given)
            case "eraseText":
                for _ in range(given):
                    page.keyboard.press("Backspace")
            case "inputText":
                page.keyboard.type(given)
            case _:
                assert bool(find(given)) == {"assertVisible": True, "assertNotVisible": False}[name], given
