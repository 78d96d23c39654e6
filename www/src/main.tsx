import { signal } from "@preact/signals";
import { render } from "preact";
import { Masthead } from "./masthead";
import { Embed } from "./pages/embed";
import { Home } from "./pages/home";
import { LessonPage } from "./pages/lesson";
import { Missing } from "./pages/missing";
import { Sandbox } from "./pages/sandbox";
import { ViewerPage } from "./viewer/page";
import "./styles/index.css";

const readRoute = () => location.hash.replace(/^#\/?/, "").split("/");
const route = signal(readRoute());
addEventListener("hashchange", () => {
  route.value = readRoute();
});

function Page() {
  const [page, slug = "", screen] = route.value;
  if (page === "") return <Home />;
  if (page === "sandbox") return <Sandbox key={slug} link={slug} />;
  if (page === "viewer") return <ViewerPage />;
  if (page === "lesson") return <LessonPage key={slug} slug={slug} screenNumber={Number(screen ?? 1)} />;
  return <Missing>There is no page at this address.</Missing>;
}

function App() {
  const [page, link = ""] = route.value;
  if (page === "embed") return <Embed key={link} link={link} />;
  return (
    <>
      <Masthead page={page ?? ""} />
      <Page />
    </>
  );
}

render(<App />, document.getElementById("app") as HTMLElement);
