/** What findings add to every view. */
import { ReportButton } from "./ReportButton";
import { useNews } from "./useNews";

export default function HeaderItem() {
  useNews();
  return <ReportButton />;
}
