<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<title>{{ site.title }}</title>
{%- if site.description or site.notice %}
<subtitle>{{ site.notice or site.description }}</subtitle>
{%- endif %}
<id>{{ site.base_url }}</id>
<link href="{{ site.base_url }}"/>
<link rel="self" href="{{ site.base_url }}feed.xml"/>
<author><name>{{ site.author or site.title }}</name></author>
<updated>{% if entries %}{{ entries[0].date }}{% else %}1970-01-01{% endif %}T00:00:00Z</updated>
{%- for entry in entries %}
<entry><title>{{ entry.title }}</title><id>{{ entry.url }}</id><link href="{{ entry.url }}"/><updated>{{ entry.date }}T00:00:00Z</updated><summary>{{ entry.summary }}</summary></entry>
{%- endfor %}
</feed>
