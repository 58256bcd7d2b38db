// A JupyterLab extension that needs no build: it is its own module federation container, an object
// with `init` and `get`. It highlights %%webgl cells as JavaScript, edits a cell for its result view,
// opens the lesson that a finding links to, and shows a workspace's overview.

(() => {
  const JAVASCRIPT_MIME_TYPE = "text/javascript";
  const OVERVIEW_FILENAME = "00-overview.md";
  const LOAD_EXTENSION_CODE = '__import__("glassroom_widgets").load_ipython_extension(get_ipython())';
  /** @type {any} the packages that JupyterLab shares, by name and version */
  let sharedPackages;

  /** @param {string} name of one of JupyterLab's packages */
  async function importPackage(name) {
    const [entry] = /** @type {any[]} */ (Object.values(sharedPackages[`@jupyterlab/${name}`]));
    return (await entry.get())();
  }

  /** @param {any} model */
  const isWebGLCell = (model) => /^\s*%%webgl\b/.test(model.sharedModel.getSource());

  /** @param {any} notebook @param {any} cell */
  function watchCell(notebook, cell) {
    const { model } = cell;
    const update = () => {
      if (model.isDisposed) return;
      if (isWebGLCell(model)) {
        model.mimeType = JAVASCRIPT_MIME_TYPE;
        if (cell.editor?.getOption("lineNumbers") === false) cell.editor.setOption("lineNumbers", true);
      } else if (model.mimeType === JAVASCRIPT_MIME_TYPE) {
        model.mimeType = notebook.codeMimetype;
      }
    };
    // The notebook resets the MIME type whenever it receives kernel info.
    for (const signal of [model.contentChanged, model.mimeTypeChanged])
      signal.connect(() => queueMicrotask(update));
    cell.ready.then(update);
    update();
  }

  /** @param {any} notebook @param {CustomEvent<{line?: number, source?: string, previous?: string}>} event */
  function editCell(notebook, event) {
    const cell = notebook.widgets.find((/** @type {any} */ candidate) =>
      candidate.node.contains(event.target),
    );
    if (!cell) return;
    event.preventDefault();
    const { line, source } = event.detail;
    event.detail.previous = cell.model.sharedModel.getSource();
    if (source !== undefined) {
      cell.model.sharedModel.setSource(source);
    } else if (line && cell.editor && line <= cell.editor.lineCount) {
      const start = { line: line - 1, column: 0 };
      cell.editor.setSelection({ start, end: { ...start, column: cell.editor.getLine(start.line).length } });
      cell.editor.focus();
      cell.editor.revealPosition(start);
    }
  }

  /** @param {any} tracker */
  function watchNotebooks(tracker) {
    const watched = new WeakSet();
    /** @param {any} panel */
    const watchNotebook = ({ content: notebook }) => {
      const watchNewCells = () => {
        for (const cell of notebook.widgets) {
          if (cell.model?.type === "code" && !watched.has(cell)) watchCell(notebook, cell);
          watched.add(cell);
        }
      };
      notebook.modelContentChanged.connect(watchNewCells);
      notebook.activeCellChanged.connect(watchNewCells);
      notebook.node.addEventListener("glassroom-edit", (/** @type {CustomEvent} */ event) =>
        editCell(notebook, event),
      );
      watchNewCells();
    };
    tracker.forEach(watchNotebook);
    tracker.widgetAdded.connect((/** @type {unknown} */ _sender, /** @type {any} */ panel) =>
      watchNotebook(panel),
    );
  }

  /** Lets a learner run a cell without running `%load_ext` first. @param {any} actions */
  function loadMagicForLessons(actions) {
    actions.executionScheduled.connect((/** @type {unknown} */ _, /** @type {any} */ { notebook, cell }) => {
      if (notebook.model.getMetadata("glassroom")?.edition && isWebGLCell(cell.model))
        notebook.parent?.sessionContext?.session?.kernel?.requestExecute({
          code: LOAD_EXTENSION_CODE,
          silent: true,
        });
    });
  }

  /** Searches the notebook's directory and then its ancestors for `file`.
   * @param {any} app @param {string} notebook its path @param {string} file */
  async function openLesson(app, notebook, file) {
    const directories = notebook.split("/");
    while (directories.pop() !== undefined) {
      const path = [...directories, file].join("/");
      if (await app.serviceManager.contents.get(path, { content: false }).catch(() => null))
        return app.commands.execute("docmanager:open", { path });
    }
    const { Notification } = await importPackage("apputils");
    Notification.info(`${file} is not in this folder. The command "glassroom lab" opens the course.`, {
      autoClose: 8000,
    });
  }

  /** @param {any} app @param {any} tracker */
  function followLessonLinks(app, tracker) {
    /** @param {MouseEvent} event */
    const onClick = (event) => {
      const link = /** @type {Element} */ (event.target).closest?.("a.gr-lesson");
      if (!(link instanceof HTMLAnchorElement)) return;
      event.preventDefault();
      event.stopPropagation();
      const file = decodeURIComponent(link.pathname.split("/").at(-1) ?? "");
      openLesson(app, tracker.currentWidget?.context.path ?? "", file);
    };
    document.addEventListener("click", onClick, true);
  }

  /** The overview is Markdown that kernels rewrite. It opens rendered, and is reloaded when it may be stale.
   * @param {any} app @param {any} rendermime @param {any} Factory */
  function registerOverviewViewer(app, rendermime, Factory) {
    const name = "glassroom-overview";
    const { icon, mimeTypes } = app.docRegistry.getFileType("markdown");
    const primaryFileType = { name, icon, mimeTypes, extensions: [], pattern: `^${OVERVIEW_FILENAME}$` };
    const types = { primaryFileType, fileTypes: [name], defaultFor: [name] };
    const factory = new Factory({ name: "Glassroom overview", rendermime, ...types });
    app.docRegistry.addFileType(primaryFileType);
    app.docRegistry.addWidgetFactory(factory);
    factory.widgetCreated.connect((/** @type {unknown} */ _, /** @type {any} */ widget) => {
      const { context } = widget;
      const refresh = () => widget.isVisible && context.isReady && !context.model.dirty && context.revert();
      const events = ["focus", "glassroom-progress"];
      for (const type of events) addEventListener(type, refresh);
      app.shell.currentChanged.connect(refresh, widget);
      widget.disposed.connect(() => {
        for (const type of events) removeEventListener(type, refresh);
      });
    });
  }

  const scope = /** @type {any} */ (globalThis);
  scope._JUPYTERLAB ??= {};
  scope._JUPYTERLAB.glassroom = {
    /** @param {unknown} packages */
    init(packages) {
      sharedPackages = packages;
    },
    async get() {
      const [{ INotebookTracker, NotebookActions }, { IRenderMimeRegistry }, { MarkdownViewerFactory }] =
        await Promise.all(["notebook", "rendermime", "markdownviewer"].map(importPackage));
      /** @param {any} app @param {any} tracker @param {any} rendermime */
      const activate = (app, tracker, rendermime) => {
        watchNotebooks(tracker);
        loadMagicForLessons(NotebookActions);
        followLessonLinks(app, tracker);
        registerOverviewViewer(app, rendermime, MarkdownViewerFactory);
      };
      const requires = [INotebookTracker, IRenderMimeRegistry];
      const plugin = { id: "glassroom:cells", autoStart: true, requires, activate };
      return () => ({ __esModule: true, default: plugin });
    },
  };
})();
