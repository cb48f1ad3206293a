"""An app whose inline scripts 622d0a0 took for too many bugs on one page, and for too few on others."""


def depot(*halls):
    """Routes for `Site`. Each hall has a script of its own that throws."""
    links = " and ".join(f'<a href="/{name}">The {name} hall</a>' for name in ("north", "south", "annex"))
    routes = {
        "/": f'<h1>Depot</h1><p>{links}</p><a href="/trace">Trace</a>',
        "/trace": """<h1>Trace</h1><form onsubmit="event.preventDefault(); parcels.find()">
            <label>Parcel <input required></label><button>Look up</button></form>""",
    }
    for name in ("north", "south", "annex"):
        script = f"<script>window.{name}Racks.length</script>" if name in halls else ""
        routes[f"/{name}"] = f"<h1>The {name} hall</h1>{script}"
    return routes
