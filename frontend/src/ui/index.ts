/** The controls and containers that every view is built from. */
export { Button, IconButton } from "./Button";
export { CardGrid } from "./CardGrid";
export { Dialog } from "./Dialog";
export { ErrorBoundary } from "./ErrorBoundary";
export { Checkbox, Field, SearchInput, Segmented, Select, Slider, Switch, TextInput } from "./inputs";
export { Badge, Card, ScrollArea, Spacer, Swatch, Toolbar } from "./layout";
export { Menu, MenuHeading, MenuItem, Popover } from "./Popover";
export { Banner, Empty, ErrorState, Loading, QueryGate, Spinner } from "./states";
export { Tooltip } from "./Tooltip";
