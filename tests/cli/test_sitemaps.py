import gzip

import pytest

from appwalker.errors import AppWalkerError
from appwalker.records.config import WalkConfig
from appwalker.records.job import WalkJob
from appwalker.records.login import Cookie, Login, SavedSession
from appwalker_services.cli import sitemaps
from tests.support.sites import Reply, redirect


def xml(root, tag, urls):
    entries = "".join(f"<{tag}><loc>\n {url} </loc></{tag}>" for url in urls)
    return (
        f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'
    )


def read(app, source, login=None, **config):
    return sitemaps.read_sitemap(source, WalkJob(app_url=f"{app.url}/", config=WalkConfig(**config)), login)


def test_robots_txt_indexes_and_gzip_lead_to_the_pages_in_scope(site):
    app, other = site({}), site({})
    maps = [f"{app.url}/{name}" for name in ("index.xml", "pages.xml.gz", "gone.xml")] + [
        f"{other.url}/s.xml"
    ]
    pages = [f"{app.url}/a?x=1&amp;y=2", f"{app.url}/admin/b", f"{other.url}/c"]
    app.routes |= {
        "/robots.txt": Reply(f"User-agent: *\nDisallow: /x\nSitemap: {app.url}/index.xml\n"),
        "/index.xml": Reply(xml("sitemapindex", "sitemap", maps)),
        "/pages.xml.gz": Reply(gzip.compress(xml("urlset", "url", pages).encode())),
    }
    found = read(app, "/robots.txt", exclude=["/admin/*"])
    assert found == sitemaps.Sitemap([f"{app.url}/a?x=1&y=2"], left_out=2, unread=2)
    assert other.hits == []


def test_a_production_host_is_mapped_onto_the_app_and_never_asked(site):
    app, live, blog = site({}), site({}), site({})
    pages = [live.url, f"{live.url}/a?x=1#/b", f"{live.url}/admin/c", f"{blog.url}/news"]
    app.routes |= {
        "/robots.txt": Reply(f"Sitemap: {live.url}/index.xml"),
        "/index.xml": Reply(xml("sitemapindex", "sitemap", [f"{live.url}/pages.xml", f"{blog.url}/s.xml"])),
        "/pages.xml": Reply(xml("urlset", "url", pages)),
    }
    found = read(app, "/robots.txt", exclude=["/admin/*"])
    assert found.urls == [f"{app.url}/", f"{app.url}/a?x=1#/b"]
    assert (found.left_out, found.unread, found.mapped) == (2, 1, [live.url.removeprefix("http://")])
    assert live.hits == blog.hits == []


def test_the_host_that_is_named_most_is_the_app_with_or_without_www(site, tmp_path):
    app, path = site({}), tmp_path / "pages.txt"
    path.write_text("https://help.example/a\nhttps://www.shop.example/b\nhttp://shop.example//c.example")
    assert sorted(read(app, str(path)).urls) == [f"{app.url}//c.example", f"{app.url}/b"]


def test_the_login_goes_to_the_app_and_to_no_other_origin(site):
    app, other = site({"/s.txt": Reply("/a")}), site({})
    other.routes["/s.txt"] = Reply(f"{app.url}/a")
    login = Login(headers={"X-Key": "k"}, session=SavedSession(cookies=[Cookie(name="sid", value="1")]))
    for host in (app, other):
        assert read(app, f"{host.url}/s.txt", login).urls == [f"{app.url}/a"]
    assert (app.hits[0].headers["X-Key"], app.hits[0].cookies) == ("k", {"sid": "1"})
    assert (other.hits[0].headers["X-Key"], other.hits[0].cookies) == (None, {})


def test_a_long_catalogue_crowds_out_no_other_page(site, tmp_path):
    app = site({})
    path = tmp_path / "sitemap.xml"
    pages = [f"{app.url}/item/{number}" for number in range(3000)] + [f"{app.url}/about"]
    path.write_text(xml("urlset", "url", pages), encoding="utf-16")
    found = read(app, str(path))
    assert (len(found.urls), found.left_out) == (sitemaps.MAX_START_URLS, 2001)
    assert f"{app.url}/about" in found.urls


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply("", 404), "answered 404"),
        ("<h1>The app</h1>", "a web page"),
        (Reply("<urlset><url>"), "not valid XML"),
        (Reply('<!DOCTYPE a [<!ENTITY b "c">]><urlset/>'), "entities"),
        (Reply(gzip.compress(b" " * 2**21)), "larger than 1 MB"),
        (Reply(xml("urlset", "url", ["ftp://shop.example/a"])), "first entry is ftp://shop.example/a"),
        (redirect("/sitemap.xml"), "redirects more than"),
    ],
)
def test_an_unusable_sitemap_is_refused_with_its_cause(site, monkeypatch, reply, cause):
    monkeypatch.setattr(sitemaps, "MAX_BYTES", 2**20)
    with pytest.raises(AppWalkerError, match=cause):
        read(site({"/sitemap.xml": reply}), "/sitemap.xml")
