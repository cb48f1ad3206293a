"""All of the dashboard's routes."""

from appwalker_services.gateway.dashboard import (
    checkpoints,
    comparison,
    findings,
    pictures,
    releases,
    rendering,
    scenarios,
    tickets,
    walks,
)

DASHBOARD_ROUTERS = [
    part.router
    for part in (rendering, walks, pictures, findings, scenarios, comparison, tickets, releases, checkpoints)
]
