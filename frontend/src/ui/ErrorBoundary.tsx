/** Keep a fault in one part of the page from taking any other with it. */
import { CircleAlert } from "lucide-react";
import { Component, type ReactNode } from "react";
import { Button } from "./Button";
import { ErrorState } from "./states";

interface Props {
  /** What failed, such as "This view". */
  name?: string;
  /** In a row of controls, where there is room only for a button. */
  small?: boolean;
  children: ReactNode;
}

export class ErrorBoundary extends Component<Props, { error?: unknown }> {
  state: { error?: unknown } = {};

  static getDerivedStateFromError(error: unknown) {
    return { error };
  }

  render() {
    const { name = "This part", small, children } = this.props;
    const { error } = this.state;
    if (!error) return children;
    const retry = () => this.setState({ error: undefined });
    const title = `${name} failed`;
    if (small) {
      const label = `${title}. Try again`;
      return (
        <Button small icon={CircleAlert} aria-label={label} title={`${label}: ${error}`} onClick={retry} />
      );
    }
    const actions = (
      <div>
        <Button onClick={retry}>Try again</Button> <Button onClick={() => location.reload()}>Reload</Button>
      </div>
    );
    return <ErrorState title={title} error={error} action={actions} />;
  }
}
