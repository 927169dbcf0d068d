// Mistake: keeps searching after the first completion, and so prints too much or never ends.
#include <cstdio>

int board[9][9];
bool row_has[9][10], column_has[9][10], box_has[3][3][10];

void mark(int r, int c, int v, bool on) {
    row_has[r][v] = column_has[c][v] = box_has[r / 3][c / 3][v] = on;
    board[r][c] = on ? v : 0;
}

void sudoku(int r, int c) {
    if (r == 9) {
        for (auto &row : board) {
            for (int v : row) std::printf("%d ", v);
            std::puts("");
        }
        return;
    }
    if (c == 9) return sudoku(r + 1, 0);
    if (board[r][c]) return sudoku(r, c + 1);
    for (int v = 1; v <= 9; v++) {
        if (row_has[r][v] || column_has[c][v] || box_has[r / 3][c / 3][v]) continue;
        mark(r, c, v, true);
        sudoku(r, c + 1);
        mark(r, c, v, false);
    }
}

int main() {
    for (int i = 0, v; i < 81 && std::scanf("%d", &v) == 1; i++) mark(i / 9, i % 9, v, true);
    sudoku(0, 0);
}
