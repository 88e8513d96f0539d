"""The owner chooses a default model on the Models page."""

from playwright.sync_api import expect
from standin import candidate


def test_the_owner_finds_a_local_model_and_sees_how_it_did(chromium, serve, server):
    def script(request):
        if request.wants("city"):
            return {"city": "Paris"}
        return candidate.credulous(request) if request.wants("winner") else None

    server.script, server.parameters = script, 2 * 10**9
    app = serve(env={"OLLAMA_BASE_URL": server.origin})
    with chromium.new_context() as context:
        page = context.new_page()
        page.goto(f"{app.sign_in(page)}/#/models")
        page.get_by_role("button", name="Look for a local server").click()
        page.get_by_role("button", name="Test and save ollama:small:latest").click()
        expect(page.get_by_text("ollama:small:latest is now the default.")).to_be_visible()
        expect(page.get_by_text("failed as judge")).to_be_visible()
        expect(page.get_by_text("It is ollama:small:latest.")).to_be_visible()
