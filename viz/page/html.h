/* A document as one web page, with its pictures inside it. */
#ifndef ARCHSIM_VIZ_PAGE_HTML_H
#define ARCHSIM_VIZ_PAGE_HTML_H

#include "viz/document/document.h"

archsim_writer archsim_write_html;

#endif
