"""Stops a bare `mkdocs build` or `gh-deploy` from publishing text that has been switched off."""

from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError

from wellbeing.errors import WellbeingError
from wellbeing.site.project import generated_under
from wellbeing.site.text_settings import read_text_settings
from wellbeing.workspace import locate_workspace


def on_config(config: MkDocsConfig) -> None:
    workspace = locate_workspace(Path(config.config_file_path).parent)
    try:
        settings = read_text_settings(workspace.root)
    except WellbeingError as error:
        raise PluginError(str(error)) from error
    if not generated_under(workspace, settings):
        raise PluginError(
            "The pages were generated under another `transcripts` setting. Run `wellbeing build`."
        )
