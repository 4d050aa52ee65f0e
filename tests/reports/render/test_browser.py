import threading
import urllib.error
import urllib.request
from contextlib import contextmanager
from dataclasses import replace

import pytest
from planted_studies import HOSTILE, plant

from lstmsweep import reports
from lstmsweep.cli.dashboard import dashboard_server
from lstmsweep.search_spaces import InputError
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
        assert page.locator(".js-plotly-plot").count() == 14
        assert column(page, 2) == [str(trial) for trial in range(12)]

        rank = page.locator("#configs .option:visible th").first
        rank.click()
        rank.click()
        assert column(page, 1) == [str(rank) for rank in range(12, 0, -1)]
        page.get_by_role("button", name="on fresh seeds").click()
        assert column(page, 2)[:3] == ["1", "0", "2"]

        page.get_by_label("Category").select_option("west (12 series)")
        assert column(page, 2)[:3] == ["2", "1", "3"]

        page.locator("#forecasts select").select_option(index=10)
        wait_until_drawn(page)
        assert page.locator("#forecasts .js-plotly-plot:visible").get_attribute("data-figure") == "forecast_11"


def test_users_text_stays_text(opened, hostile):
    with opened(reports.report_page(hostile)) as page:
        assert page.locator("b").count() == 0
        assert page.locator("#forecasts option").first.inner_text().startswith(HOSTILE)
        heat_map = page.locator("[data-figure=heat_map]")
        assert HOSTILE in heat_map.locator(".xtick text").all_text_contents()
        assert HOSTILE in page.locator("[data-figure=by_category] .ytick text").all_text_contents()
        heat_map.evaluate("(plot) => Plotly.Fx.hover(plot, { xval: 2, yval: 0 })")
        assert HOSTILE in heat_map.locator(".hovertext").text_content()


def test_many_categories_fit_a_phone_and_the_figures_fit_the_paper(opened, crowd):
    with opened(reports.report_page(crowd), width=380) as page:
        assert page.evaluate("document.documentElement.scrollWidth") == 380
        assert page.locator("#configs option").count() == 201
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

        log = TrialLog(results.folder.trials_file, results.trials)
        log.add(replace(results.trials[0], curves={}, failure="ran out of memory"))
        View(results.folder).update(replace(results, found_trials=log.trials), "")
        page.get_by_role("link", name="Trials (List)").click()
        page.get_by_text("Trial 1", exact=True).click()
        page.get_by_text("training_seconds").first.wait_for()
        assert "south" in page.locator("body").inner_text()
        page.get_by_text("Trial 3", exact=True).click()
        page.get_by_text("ran out of memory").wait_for()


def test_the_dashboard_refuses_a_port_in_use_and_another_sites_name(served):
    results, port = served
    with pytest.raises(InputError, match=f"Cannot use port {port}: .* --port"):
        dashboard_server(results.folder.directory, port)
    request = urllib.request.Request(f"http://127.0.0.1:{port}/api/studies", headers={"Host": "elsewhere.invalid"})
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)


def test_the_dashboard_needs_a_study(tmp_path):
    with pytest.raises(InputError, match="There is no study"):
        dashboard_server(tmp_path, 0)
