import { useState } from "preact/hooks";
import { signIn } from "../api";
import { Field, Form } from "../forms/fields";
import { useTitle } from "../hooks";
import { Card, Problem } from "../parts/basics";
import { token } from "../session";

/** `linkError` is why the token in the link that opened this page was refused. */
export function SignIn({ linkError }: { linkError?: Error }) {
  const [given, setGiven] = useState("");
  useTitle("Sign in");
  return (
    <div class="narrow">
      <Card>
        <h1>Sign in</h1>
        {token() && <p class="soft">The server no longer accepts the token that this browser had.</p>}
        <p>
          Open the link that <code>rebut serve</code> printed, or paste what <code>rebut token</code> prints. If the
          server is not yours, ask whoever runs it.
        </p>
        <Form action="Sign in" submit={() => signIn(given).then(() => location.reload())}>
          <Field label="Access token" hint="This browser keeps it until you sign out.">
            <input type="password" required autofocus onInput={(event) => setGiven(event.currentTarget.value)} />
          </Field>
          {!given && <Problem error={linkError} />}
        </Form>
      </Card>
    </div>
  );
}
