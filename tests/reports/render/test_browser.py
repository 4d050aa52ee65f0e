import http.client
import json
import re
import threading
import urllib.error
import urllib.request
from contextlib import closing, contextmanager
from dataclasses import replace

import pandas as pd
import pytest
from planted_studies import HOSTILE, plant

from lstmsweep import reports
from lstmsweep.cli.dashboard import addresses, dashboard_server
from lstmsweep.search_spaces import InputError
from lstmsweep.steps.publish import updated_view
from lstmsweep.storage import TrialLog, View

ALL_DRAWN = """() => [...document.querySelectorAll("[data-figure]")]
    .every((plot) => plot.closest("[hidden]") || plot.querySelector(".trace path, .hm image"))"""


@pytest.fixture
def opened(chromium, tmp_path):
    """Opens a page, which must then ask for nothing and log no error until the test is over."""

    @contextmanager
    def tab(html, width=1280):
        path, complaints = tmp_path / "report.html", []
        path.write_text(html, "utf-8")
        with chromium.new_page(viewport={"width": width, "height": 800}, offline=True) as page:
            page.on("request", lambda request: request.url.startswith(("file:", "data:")) or complaints.append(request))
            page.on("console", lambda message: message.type in ("error", "warning") and complaints.append(message.text))
            page.on("pageerror", lambda error: complaints.append(error))
            page.goto(path.as_uri())
            wait_until_drawn(page)
            yield page
        assert complaints == []

    return tab


def wait_until_drawn(page):
    page.wait_for_function(ALL_DRAWN)


def column(page, place):
    return page.locator(f"#configs .option:visible td:nth-child({place})").all_inner_texts()


def test_every_figure_draws_and_the_controls_work(opened, shop):
    with opened(reports.report_page(shop)) as page:
        assert page.locator(".js-plotly-plot").count() == 12
        assert column(page, 2) == [str(trial) for trial in range(12)]

        rank = page.locator("#configs .option:visible th").first
        rank.click()
        rank.click()
        assert column(page, 1) == [str(rank) for rank in range(12, 0, -1)]
        page.get_by_role("button", name="over the folds").click()
        assert column(page, 2)[:3] == ["1", "0", "2"]
        steps = page.locator(".table", has_text="by step of the horizon")
        steps.get_by_role("button", name="step").click()
        assert steps.locator("td:first-child").all_inner_texts() == [*"123456", "1-4", "1-6"]

        page.get_by_label("Category").select_option("west (12 series)")
        assert column(page, 2)[:3] == ["2", "1", "3"]

        page.get_by_label("Find a series").fill("EM 000017")
        figure, scores = page.locator("[data-figure=series]"), shop.series_scores.set_index("unique_id")
        drawn = figure.evaluate("(plot) => Object.fromEntries(plot.data.map((trace) => [trace.name, trace.y]))")
        table = pd.read_parquet(shop.folder.forecasts_file("test")).query("unique_id == 'item 000017'")
        assert drawn["actual"] == pytest.approx(shop.panel.series(17)[-len(drawn["actual"]) :], rel=1e-5)
        assert drawn["theta"][-6:] == pytest.approx(table.theta.tolist(), rel=1e-5)
        assert float(page.locator("dd").first.inner_text()) == pytest.approx(scores.recommended["item 000017"], 1e-3)
        figure.evaluate("(plot) => Plotly.Fx.hover(plot, { xval: plot.data[0].x.length - 1 })")
        bounds = re.search(r"80% interval : ([\d.]+) to ([\d.]+)", figure.locator(".hoverlayer").text_content())
        assert list(map(float, bounds.groups())) == pytest.approx(table[["lo-80", "hi-80"]].iloc[-1], rel=1e-4)

        page.locator("a.to-series").first.click()
        page.goto("about:blank")
        page.go_back()
        assert page.locator(".series .name").inner_text().startswith(scores.recommended.idxmax())
        assert column(page, 2)[:3] == ["2", "1", "3"]


def test_users_text_stays_text_and_the_figures_follow_the_theme(opened, hostile):
    with opened(reports.report_page(hostile)) as page:
        assert page.locator("b").count() == 0
        assert page.locator("#forecasts option").first.inner_text().startswith(HOSTILE)
        heat_map = page.locator("[data-figure=heat_map]")
        assert HOSTILE in heat_map.locator(".xtick text").all_text_contents()
        assert HOSTILE in page.locator("[data-figure=by_category] .ytick text").all_text_contents()
        heat_map.evaluate("(plot) => Plotly.Fx.hover(plot, { xval: 2, yval: 0 })")
        assert HOSTILE in heat_map.locator(".hovertext").text_content()

        has_the_pages_ink = """() => getComputedStyle(document.querySelector("[data-figure] .ytick text")).fill
            === getComputedStyle(document.body).color"""
        light = page.evaluate("getComputedStyle(document.body).color")
        page.emulate_media(color_scheme="dark")
        assert page.evaluate("getComputedStyle(document.body).color") != light
        page.wait_for_function(has_the_pages_ink)


def test_many_categories_fit_a_phone_and_the_figures_fit_the_paper(opened, crowd):
    with opened(reports.report_page(crowd), width=380) as page:
        assert page.evaluate("document.documentElement.scrollWidth") == 380
        assert page.locator("#configs option").count() == 201
        assert page.locator("#configs .option:visible .hint").is_visible()
        page.emulate_media(media="print")
        page.evaluate("dispatchEvent(new Event('beforeprint'))")
        widths = page.locator(".js-plotly-plot").evaluate_all("(plots) => plots.map((plot) => plot.layout.width)")
        assert set(widths) == {page.evaluate("document.body.clientWidth")}


def test_the_page_across_studies_draws(opened, shop, crowd):
    with opened(reports.overall_page("both", [shop, crowd], {})) as page:
        assert page.locator("[data-figure] .point").count() == 2


@pytest.fixture
def served(tmp_path):
    results = plant(tmp_path, trials=3)
    with dashboard_server(tmp_path, 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield results, server.server_port
        server.shutdown()


def test_the_dashboard_lists_a_study_and_follows_its_trials(chromium, served):
    results, port = served
    address = f"http://127.0.0.1:{port}/"
    with chromium.new_page() as page:
        page.route(lambda url: not url.startswith(address), lambda route: route.abort())
        page.goto(address)
        page.get_by_text("shop").click()
        page.get_by_text("validation sMAPE").first.wait_for(state="attached")
        page.get_by_role("link", name="Note").click()
        page.get_by_text(reports.verdict(results)[0]).wait_for()
        assert "is trial 0, which had the lowest score in one training run. The report's best_config is trial 1" in (
            page.locator("body").inner_text()
        )
        page.get_by_role("link", name="Open the report").click()
        page.get_by_label("Find a series").fill("item 000003")
        assert page.locator(".series .name").inner_text() == "item 000003 (north)"
        page.go_back()

        log = TrialLog(results.folder.trials_file, results.trials)
        log.add(replace(results.trials[0], curves={}, failure="ran out of memory"))
        updated_view(View(results.folder), replace(results, found_trials=log.trials))
        page.get_by_role("link", name="Trials (List)").click()
        page.get_by_text("Trial 1", exact=True).click()
        page.get_by_text("training seconds").first.wait_for()
        assert all(words in page.locator("body").inner_text() for words in ("south", "Chosen as best_config"))
        page.get_by_text("Trial 3", exact=True).click()
        page.get_by_text("ran out of memory").first.wait_for()


def test_the_dashboard_refuses_a_port_in_use_and_another_sites_name(served):
    results, port = served
    with pytest.raises(InputError, match=f"Cannot use port {port}: .* --port"):
        dashboard_server(results.folder.directory, port)
    request = urllib.request.Request(f"http://127.0.0.1:{port}/api/studies", headers={"Host": "elsewhere.invalid"})
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)


def fetch(port, path, **request):
    connection = http.client.HTTPConnection("127.0.0.1", port)
    with closing(connection):
        connection.request(request.pop("method", "GET"), path, **request)
        reply = connection.getresponse()
        return reply.status, reply.read()


def test_the_dashboard_serves_the_reports_and_nothing_else_from_a_folder(served):
    results, port = served
    results.folder.report_file.write_text("stored")
    plant(results.folder.directory, "東京 1", tested=False)
    first, *lines = addresses(results.folder.directory, port)
    assert f"http://127.0.0.1:{port}/" in first
    pages = [fetch(port, line.split(f":{port}")[1]) for line in lines]
    assert pages[0] == (200, b"stored")
    assert b"This study was interrupted" in pages[1][1]
    for path in ("shop/summary.json", "shop/", "shop", "../report.html", "studies.db", "shop/../shop/panel.parquet"):
        assert fetch(port, f"/reports/{path}")[0] == 404


def test_saving_a_note_and_deleting_a_study_get_a_reply_that_the_dashboards_page_can_parse(served):
    headers = {"Content-Type": "application/json"}
    note = json.dumps({"version": 2, "body": "Mine."})
    assert fetch(served[1], "/api/studies/1/note", method="PUT", body=note, headers=headers) == (200, b"{}")
    assert fetch(served[1], "/api/studies/1", method="DELETE", body="{}", headers=headers) == (200, b"{}")


def test_the_dashboard_needs_a_study(tmp_path):
    with pytest.raises(InputError, match="There is no study"):
        dashboard_server(tmp_path, 0)
