"""Signing in by the server's link or by typing its token, and signing out."""

from playwright.sync_api import expect

from browser.world import TOKEN


def test_the_link_signs_in_and_leaves_no_token_behind_and_all_tabs_sign_out(chromium, world):
    with chromium.new_context(base_url=world.app.url) as context:
        requests = []
        context.on("request", lambda request: requests.append(request))
        first, second = context.new_page(), context.new_page()
        second.goto("/#/runs")
        expect(second.get_by_label("Access token")).to_be_visible()

        first.goto(f"/#token={TOKEN}")
        expect(first.locator("textarea.question")).to_be_visible()
        expect(second.get_by_label("Search")).to_be_visible()
        assert first.evaluate("navigation.entries().map((entry) => entry.url)") == [f"{world.app.url}/"]
        assert context.cookies() == []
        assert not [request for request in requests if TOKEN in request.url + request.headers.get("referer", "")]

        first.get_by_role("button", name="Sign out").click()
        for tab in (first, second):
            expect(tab.get_by_label("Access token")).to_be_visible()


def test_a_wrong_token_is_called_wrong_and_never_replaces_a_good_one(chromium, world):
    with chromium.new_context(base_url=world.app.url) as context:
        page = context.new_page()
        page.goto("/#token=from-another-server")
        expect(page.get_by_role("alert")).to_have_text("That token is wrong.")
        page.get_by_label("Access token").fill("mistyped")
        expect(page.get_by_role("alert")).to_have_count(0)
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_have_text("That token is wrong.")

        page.get_by_label("Access token").fill(f" {TOKEN} ")
        page.keyboard.press("Enter")
        expect(page.locator("textarea.question")).to_be_visible()
        with page.expect_response(lambda response: response.status == 401):
            page.goto("/#token=from-another-server")
        expect(page.locator("textarea.question")).to_be_visible()
        assert page.url == f"{world.app.url}/"
