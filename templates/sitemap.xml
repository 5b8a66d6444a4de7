<?xml version="1.0" encoding="utf-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
{%- for entry in entries %}
<url><loc>{{ entry.url }}</loc>{% if entry.date %}<lastmod>{{ entry.date }}</lastmod>{% endif %}</url>
{%- endfor %}
</urlset>
