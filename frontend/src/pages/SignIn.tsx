import { useState } from "preact/hooks";
import { Card, Field } from "../parts/basics";

export function SignIn({ done }: { done: () => void }) {
  const [token, setToken] = useState("");
  const submit = (event: Event) => {
    event.preventDefault();
    sessionStorage.setItem("token", token.trim().replace(/[^ -~]/g, ""));
    done();
  };
  return (
    <div class="narrow">
      <Card title="This server needs its access token">
        <form onSubmit={submit}>
          <Field label="Access token" hint="Ask whoever runs it. This tab keeps it until you close it.">
            <input type="password" required autofocus onInput={(event) => setToken(event.currentTarget.value)} />
          </Field>
          {sessionStorage.getItem("token") && (
            <p class="problem" role="alert">
              That token was refused.
            </p>
          )}
          <button class="primary">Sign in</button>
        </form>
      </Card>
    </div>
  );
}
