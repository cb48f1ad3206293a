"""`report.html`: one file that loads nothing and runs no script but its own."""

from appwalker.views.environment import csp_hash, environment, static
from appwalker.views.graph import lay_out
from appwalker.views.tables import phases
from appwalker_services.emitter.report import tables
from appwalker_services.emitter.report.content import Content


def page_of(content: Content) -> str:
    style = static("base.css", "verdict.css", "findings.css", "graph.css")
    script = static("times.js", "page.js", "graph.js")
    policy = (
        f"default-src 'none'; img-src data:; style-src {csp_hash(style)}; script-src {csp_hash(script)}; "
        "base-uri 'none'; form-action 'none'"
    )
    template = environment("appwalker_services.emitter.report").get_template("report.html")
    return template.render(
        content=content,
        walk=content.walk,
        tables=tables,
        phases=phases(content.walk),
        graph=lay_out(content.screens),
        style=style,
        script=script,
        policy=policy,
    )
