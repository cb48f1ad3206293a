"""The gateway's few pages outside the dashboard."""

from fastapi.responses import HTMLResponse

from appwalker.views.environment import csp_hash, environment, static

_LAYOUT = """
main { max-width: 32rem; margin: 12vh auto; padding: 0 1rem; }
form { display: grid; gap: .5rem; }
input, button { font: inherit; padding: .5rem; }
"""


def page(template: str, status: int = 200, **values: object) -> HTMLResponse:
    style = static("base.css") + _LAYOUT
    policy = f"default-src 'none'; img-src data:; style-src {csp_hash(style)}; form-action 'self'"
    html = environment("appwalker_services.gateway").get_template(template).render(style=style, **values)
    return HTMLResponse(html, status, {"Content-Security-Policy": policy})
