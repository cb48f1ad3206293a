"""All of the dashboard's routes."""

from appwalker_services.gateway.dashboard import (
    checkpoints,
    comparison,
    findings,
    new_walk,
    pictures,
    releases,
    rendering,
    scenarios,
    tickets,
    walks,
)

DASHBOARD_ROUTERS = [
    part.router
    for part in (
        rendering,
        walks,
        new_walk,
        pictures,
        findings,
        scenarios,
        comparison,
        tickets,
        releases,
        checkpoints,
    )
]
