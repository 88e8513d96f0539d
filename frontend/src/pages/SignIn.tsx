import { useState } from "preact/hooks";
import { get } from "../api";
import { useTitle } from "../hooks";
import { Card } from "../parts/basics";
import { Field, Form } from "../parts/forms";
import { signIn, token } from "../session";

export function SignIn({ done }: { done: () => void }) {
  const [given, setGiven] = useState("");
  const [expired] = useState(token);
  useTitle("Sign in");
  return (
    <div class="narrow">
      <Card>
        <h1>Sign in</h1>
        {expired && <p class="soft">The server no longer accepts the token that this tab had.</p>}
        <Form action="Sign in" submit={() => (signIn(given), get("api/setup").then(done))}>
          <Field label="Access token" hint="Ask whoever runs this server. This tab keeps it until you close it.">
            <input type="password" required autofocus onInput={(event) => setGiven(event.currentTarget.value)} />
          </Field>
        </Form>
      </Card>
    </div>
  );
}
