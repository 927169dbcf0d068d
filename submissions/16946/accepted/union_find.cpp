// Joins open neighbours into sets; a wall adds up the distinct sets around it.
#include <algorithm>
#include <cstdio>

const int STRIDE = 1002;
char cells[STRIDE * STRIDE];
int parent[STRIDE * STRIDE], members[STRIDE * STRIDE];

int root(int cell) {
    while (parent[cell] != cell) cell = parent[cell] = parent[parent[cell]];
    return cell;
}

void join(int a, int b) {
    a = root(a), b = root(b);
    if (a == b) return;
    if (members[a] < members[b]) std::swap(a, b);
    parent[b] = a;
    members[a] += members[b];
}

int main() {
    int rows, columns;
    std::scanf("%d %d", &rows, &columns);
    for (int row = 1; row <= rows; row++) {
        std::scanf("%s", cells + row * STRIDE + 1);
        for (int cell = row * STRIDE + 1; cells[cell]; cell++) {
            if (cells[cell] == '1') continue;
            parent[cell] = cell, members[cell] = 1;
            for (int earlier : {cell - 1, cell - STRIDE})
                if (cells[earlier] == '0') join(cell, earlier);
        }
    }
    // Walls and the border all have root 0, a set with no members.
    for (int row = 1; row <= rows; row++) {
        for (int cell = row * STRIDE + 1; cells[cell]; cell++) {
            int around[] = {root(cell - STRIDE), root(cell - 1), root(cell + 1), root(cell + STRIDE)}, total = 1;
            for (int *set = around; set != around + 4; set++)
                if (std::find(around, set, *set) == set) total += members[*set];
            std::putchar(cells[cell] == '1' ? '0' + total % 10 : '0');
        }
        std::putchar('\n');
    }
}
