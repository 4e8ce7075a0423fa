# This file is yours: no build changes it, and what you set here wins over what it inherits.
INHERIT: site_src/generated/.mkdocs.yml

site_name: AI wellbeing

extra:
  wellbeing:
    # false publishes the figures without any model text, in the pages and the downloads alike.
    transcripts: true
