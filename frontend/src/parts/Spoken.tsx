// Models write Markdown even when told not to. Its emphasis is shown as such, and nothing in it becomes a link or HTML.
const EMPHASIS = /(?<![\w*])(\*{1,3}|_{1,2})(?=[^\s*_])(.+?)(?<=[^\s*_])\1(?![\w*])/;
const HEADING = /^#{1,6} +\**(.+?)\**$/gm;
const BULLET = /^( *)[*+-] +/gm;

function Emphasised({ text }: { text: string }) {
  const parts = text.split(EMPHASIS); // Plain text, a mark and the text within it, in turn.
  return (
    <>
      {parts.map((part, n) => {
        if (n % 3 === 0) return part;
        if (n % 3 === 1) return null;
        const Tag = parts[n - 1]!.length > 1 ? "strong" : "em";
        return (
          <Tag>
            <Emphasised text={part} />
          </Tag>
        );
      })}
    </>
  );
}

export const Spoken = ({ text }: { text: string }) => (
  <p class="prose">
    <Emphasised text={text.replace(HEADING, "**$1**").replace(BULLET, "$1• ")} />
  </p>
);
