import { getProgress } from "../api";
import { useLoad } from "../hooks";

const REFRESH = 400;

/** The files and pages that the server has read so far, while a request with documents waits for its reply. */
export function ReadingProgress() {
  const { value: progress } = useLoad(getProgress, [], { delay: REFRESH, every: REFRESH });
  if (!progress) return null;
  return (
    <div class="stack reading">
      <small role="status">{progress.text}</small>
      <progress aria-label="Reading the documents" value={progress.share ?? 0} max={1} />
    </div>
  );
}
